use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn start(&mut self) {}
}

#[script]
impl Mover {
    fn update(&mut self) {}
}

fn main() {}
