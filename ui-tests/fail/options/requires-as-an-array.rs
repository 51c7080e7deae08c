use ignifx::prelude::*;

#[component]
struct Health;

#[component(requires = [Health])]
struct Mover;

fn main() {}
