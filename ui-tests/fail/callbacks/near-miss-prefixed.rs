use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    pub fn on_update(&mut self) {}
}

fn main() {}
