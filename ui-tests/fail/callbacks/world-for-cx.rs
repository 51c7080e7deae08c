use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn start(&mut self, _world: &mut World) {}
}

fn main() {}
