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
            let transform = cx.transform_mut();
            yield;
            transform.local_position.y = 1.0;
        }
    );
}

fn main() {}
