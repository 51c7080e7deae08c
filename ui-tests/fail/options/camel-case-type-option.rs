use ignifx::prelude::*;

#[component(typeId = "mygame/Mover")]
struct Mover;

fn main() {}
