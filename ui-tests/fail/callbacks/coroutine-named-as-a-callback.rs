use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    coroutine!(
        fn start(&mut self, cx: &mut Ctx) {
            yield wait_seconds(1.0);
            cx.destroy_entity();
        }
    );
}

fn main() {}
