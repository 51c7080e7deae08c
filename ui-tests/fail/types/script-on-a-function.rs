use ignifx::prelude::*;

#[script]
fn update() {}

fn main() {}
