use ignifx::prelude::*;

#[script]
struct Mover;

impl Mover {
    fn update(&mut self) {}
}

fn main() {}
