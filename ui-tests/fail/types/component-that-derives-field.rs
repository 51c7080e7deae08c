use ignifx::prelude::*;

#[component]
#[derive(Debug, Field)]
struct Health;

fn main() {}
