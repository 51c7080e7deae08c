use ignifx::prelude::*;

#[component]
struct Health;

#[state(requires(Health))]
struct Title;

fn main() {}
