use ignifx::prelude::*;

#[asset(extensions("talk"))]
struct Dialogue;

fn main() {}
