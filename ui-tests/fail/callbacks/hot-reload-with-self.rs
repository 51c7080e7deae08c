use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_hot_reload(&mut self) {}
}

fn main() {}
