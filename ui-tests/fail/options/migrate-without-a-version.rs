use ignifx::prelude::*;

fn migrate(_version: u32, _props: &mut Props) {}

#[component(migrate = migrate)]
struct Mover;

fn main() {}
