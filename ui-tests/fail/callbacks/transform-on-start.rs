use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn start(&mut self, _transform: &mut Transform) {}
}

fn main() {}
