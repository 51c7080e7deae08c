use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    destroy: bool,
}

fn main() {}
