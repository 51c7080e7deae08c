use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    target: Entity,
}

fn main() {}
