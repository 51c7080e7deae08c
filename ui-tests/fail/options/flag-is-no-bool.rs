use ignifx::prelude::*;

#[component(allow_multiple = 0)]
struct Mover;

fn main() {}
