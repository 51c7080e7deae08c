use ignifx::prelude::*;

#[derive(Default)]
#[component]
struct Mover;

fn main() {}
