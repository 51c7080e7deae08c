use ignifx::prelude::*;

#[script]
struct Door {
    waypoints: Vec<Vec3>,
}

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::open(1.0));
    }

    coroutine!(
        fn open(&mut self, speed: f32, cx: &mut Ctx) {
            yield;
        }
    );
}

fn main() {}
