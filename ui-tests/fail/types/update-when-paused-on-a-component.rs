use ignifx::prelude::*;

#[component(update_when_paused)]
struct Mover;

fn main() {}
