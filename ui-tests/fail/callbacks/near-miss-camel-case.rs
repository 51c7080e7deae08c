use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn fixedUpdate(&mut self) {}
}

fn main() {}
