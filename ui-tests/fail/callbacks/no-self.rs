use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn update(_cx: &mut Ctx) {}
}

fn main() {}
