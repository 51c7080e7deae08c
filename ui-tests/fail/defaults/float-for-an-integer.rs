use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = 2.5)]
    lives: i32,
}

fn main() {}
