use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn update(&mut self, _cx: &mut Ctx, _transform: &mut Transform) {}
}

fn main() {}
