use ignifx::prelude::*;

#[component]
struct Health;

#[component(requires(Helth))]
struct Mover;

fn main() {}
