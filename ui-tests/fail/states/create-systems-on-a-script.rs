use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn create_systems(&mut self) {}
}

fn main() {}
