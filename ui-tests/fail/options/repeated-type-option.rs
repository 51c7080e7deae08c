use ignifx::prelude::*;

#[component(type_id = "mygame/Mover", type_id = "mygame/Walker")]
struct Mover;

fn main() {}
