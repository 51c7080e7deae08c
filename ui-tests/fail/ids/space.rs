use ignifx::prelude::*;

#[component(type_id = "my game/Mover")]
struct Mover;

fn main() {}
