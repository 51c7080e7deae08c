use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn update(&mut self, _cx: &mut Ctx, _dt: std::time::Duration) {}
}

fn main() {}
