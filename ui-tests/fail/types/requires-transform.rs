use ignifx::prelude::*;

#[component(requires(Transform))]
struct Mover;

fn main() {}
