use ignifx::prelude::*;

#[component(requires(Mover))]
struct Mover;

fn main() {}
