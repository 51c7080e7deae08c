use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_hot_reload(_cx: &mut Ctx) {}
}

fn main() {}
