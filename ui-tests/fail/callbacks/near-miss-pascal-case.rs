use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn Start(&mut self) {}
}

fn main() {}
