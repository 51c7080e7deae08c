use ignifx::prelude::*;

#[component]
struct Mover;

#[script]
impl Mover {
    fn update(&mut self) {}
}

fn main() {}
