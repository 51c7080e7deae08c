use ignifx::prelude::*;

#[component(type_id = "mygame/enemies/Mover")]
struct Mover;

fn main() {}
