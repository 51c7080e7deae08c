use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn update<T>(&mut self, _dt: T) {}
}

fn main() {}
