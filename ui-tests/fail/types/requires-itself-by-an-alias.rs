use ignifx::prelude::*;

type Walker = Mover;

#[component(requires(Walker))]
struct Mover;

fn main() {}
