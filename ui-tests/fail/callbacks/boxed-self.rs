use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_destroy(self: Box<Self>) {}
}

fn main() {}
