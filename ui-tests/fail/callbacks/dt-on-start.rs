use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn start(&mut self, _cx: &mut Ctx, _dt: f32) {}
}

fn main() {}
