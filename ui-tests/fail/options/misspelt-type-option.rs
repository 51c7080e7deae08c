use ignifx::prelude::*;

#[script(execution_ordr = 5)]
struct Mover;

#[script]
impl Mover {}

fn main() {}
