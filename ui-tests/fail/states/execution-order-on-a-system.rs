use ignifx::prelude::*;

#[game_system(execution_order = 1)]
struct Music;

fn main() {}
