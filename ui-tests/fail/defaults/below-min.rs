use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = -1, min = 0)]
    lives: i32,
}

fn main() {}
