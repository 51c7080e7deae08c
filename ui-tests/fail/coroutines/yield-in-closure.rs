use ignifx::prelude::*;

#[script]
struct Door {
    waypoints: Vec<Vec3>,
}

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::open());
    }

    coroutine!(
        fn open(&mut self, cx: &mut Ctx) {
            (0..3).for_each(|_| yield);
        }
    );
}

fn main() {}
