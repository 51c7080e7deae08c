use ignifx::prelude::*;

fn make() {
    let _ = coroutine!(|cx: &mut Ctx, speed: f32| yield);
}

fn main() {}
