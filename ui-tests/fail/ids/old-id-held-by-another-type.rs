use ignifx::prelude::*;

#[component(type_id = "mygame/Walker")]
struct Walker;

#[component(type_id = "mygame/Mover", old_ids("mygame/Walker"))]
struct Mover;

fn main() {}
