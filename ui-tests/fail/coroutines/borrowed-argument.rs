use ignifx::prelude::*;

#[script]
struct Door {
    waypoints: Vec<Vec3>,
}

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::open("front"));
    }

    coroutine!(
        fn open(&mut self, name: &str) {
            yield;
            println!("{name}");
        }
    );
}

fn main() {}
