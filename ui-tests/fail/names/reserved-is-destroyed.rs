use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    is_destroyed: bool,
}

fn main() {}
