use ignifx::prelude::*;

struct Mover;

#[script]
impl Mover {
    fn update(&mut self) {}
}

fn main() {}
