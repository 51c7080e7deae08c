use ignifx::prelude::*;

#[asset]
fn load() {}

fn main() {}
