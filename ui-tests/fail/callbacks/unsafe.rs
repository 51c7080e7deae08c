use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    unsafe fn start(&mut self) {}
}

fn main() {}
