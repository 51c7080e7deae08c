use ignifx::prelude::*;

#[script]
struct Mover;

#[component]
impl Mover {
    fn on_attach(&mut self) {}
}

fn main() {}
