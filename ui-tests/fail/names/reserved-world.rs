use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    world: u32,
}

fn main() {}
