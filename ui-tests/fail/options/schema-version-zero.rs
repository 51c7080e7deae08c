use ignifx::prelude::*;

#[component(schema_version = 0)]
struct Mover;

fn main() {}
