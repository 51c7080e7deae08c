use ignifx::prelude::*;

fn migrate(_props: &mut Props) {}

#[component(schema_version = 2, migrate = migrate)]
struct Mover;

fn main() {}
