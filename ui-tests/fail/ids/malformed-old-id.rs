use ignifx::prelude::*;

#[component(type_id = "mygame/Mover", old_ids("Walker"))]
struct Mover;

fn main() {}
