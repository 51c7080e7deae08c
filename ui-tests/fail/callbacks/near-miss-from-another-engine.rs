use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_create(&mut self) {}
}

fn main() {}
