use ignifx::prelude::*;

#[component]
struct Mover;

#[component]
impl Mover {
    fn on_attached(&mut self) {}
}

fn main() {}
