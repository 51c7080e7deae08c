use ignifx::prelude::*;

#[system(execution_order = 1)]
struct Music;

fn main() {}
