use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_colision_enter(&mut self) {}
}

fn main() {}
