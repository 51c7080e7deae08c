use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_destroy(self) {}
}

fn main() {}
