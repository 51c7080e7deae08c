use ignifx::prelude::*;

struct Health;

#[component(requires(Health))]
struct Mover;

fn main() {}
