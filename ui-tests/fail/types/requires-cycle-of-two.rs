use ignifx::prelude::*;

#[component(requires(Armour))]
struct Health;

#[component(requires(Health))]
struct Armour;

fn main() {}
