use ignifx::prelude::*;

#[component]
struct Health;

#[resource(requires(Health))]
struct Mover;

fn main() {}
