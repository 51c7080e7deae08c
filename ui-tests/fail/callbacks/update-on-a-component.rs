use ignifx::prelude::*;

#[component]
struct Mover;

#[component]
impl Mover {
    fn update(&mut self) {}
}

fn main() {}
