use ignifx::prelude::*;

macro_rules! shrink {
    () => {
        tween!(Transform.local_scale => Vec3::ZERO, 0.2)
    };
}

coroutine!(
    #[deny(unused_must_use)]
    pub fn run(cx: &mut Ctx) {
        shrink!();
        yield;
    }
);

fn main() {}
