use ignifx::prelude::*;

#[component]
#[saved(alias = "mygame/Door")]
struct Gate;

fn main() {}
