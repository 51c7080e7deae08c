use ignifx::prelude::*;

#[component(type_id = "mygame/")]
struct Mover;

fn main() {}
