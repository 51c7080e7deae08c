use ignifx::prelude::*;

#[resource]
struct Score;

#[component(requires(Score))]
struct Mover;

fn main() {}
