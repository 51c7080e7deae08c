use ignifx::prelude::*;

#[component]
struct Mover {
    #[init(1)]
    #[init(2)]
    lap: u32,
}

fn main() {}
