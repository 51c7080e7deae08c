use ignifx::prelude::*;

#[component(execution_order = 5)]
struct Mover;

fn main() {}
