use ignifx::prelude::*;

#[component(hot_reload = "restart")]
struct Health;

fn main() {}
