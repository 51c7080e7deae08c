use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    count: usize,
}

fn main() {}
