use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    update: bool,
}

fn main() {}
