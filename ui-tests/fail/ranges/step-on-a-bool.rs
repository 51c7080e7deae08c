use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(step = 1)]
    armed: bool,
}

fn main() {}
