use ignifx::prelude::*;

#[component]
struct Score(#[field] u32);

fn main() {}
