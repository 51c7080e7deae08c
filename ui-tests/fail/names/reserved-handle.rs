use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    handle: u32,
}

fn main() {}
