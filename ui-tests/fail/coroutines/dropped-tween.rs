use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::open());
    }

    coroutine!(
        fn open(&mut self, cx: &mut Ctx) {
            tween!(Transform.local_scale => Vec3::ZERO, 0.2).yoyo();
            yield;
        }
    );
}

fn main() {}
