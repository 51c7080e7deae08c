use ignifx::prelude::*;

#[component(type_id = "Mover")]
struct Mover;

fn main() {}
