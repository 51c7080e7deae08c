use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_init(&mut self) {}
}

fn main() {}
