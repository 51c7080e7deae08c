use ignifx::prelude::*;

coroutine!(
    fn pick() -> Vec3 {
        Vec3::X
    }
);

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
            self.waypoints.push(yield pick());
        }
    );
}

fn main() {}
