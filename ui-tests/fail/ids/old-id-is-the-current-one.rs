use ignifx::prelude::*;

#[component(type_id = "mygame/Mover", old_ids("mygame/Mover"))]
struct Mover;

fn main() {}
