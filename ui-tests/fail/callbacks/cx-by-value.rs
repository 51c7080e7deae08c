use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn start(&mut self, _cx: Ctx) {}
}

fn main() {}
