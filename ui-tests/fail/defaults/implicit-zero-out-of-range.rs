use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(min = 1)]
    lives: u32,
}

fn main() {}
