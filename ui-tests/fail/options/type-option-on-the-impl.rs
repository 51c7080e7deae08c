use ignifx::prelude::*;

#[script]
struct Mover;

#[script(execution_order = 5)]
impl Mover {}

fn main() {}
