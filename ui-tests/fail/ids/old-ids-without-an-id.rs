use ignifx::prelude::*;

#[component(old_ids("mygame/Walker"))]
struct Mover;

fn main() {}
