use ignifx::prelude::*;

#[component]
#[resource]
struct Score;

fn main() {}
