use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn update(&mut self) -> bool {
        true
    }
}

fn main() {}
