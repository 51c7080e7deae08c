use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn update(&mut self, _dt: f32, _cx: &mut Ctx) {}
}

fn main() {}
