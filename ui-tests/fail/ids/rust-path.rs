use ignifx::prelude::*;

#[component(type_id = "mygame::Mover")]
struct Mover;

fn main() {}
