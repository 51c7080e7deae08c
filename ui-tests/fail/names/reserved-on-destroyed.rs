use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    on_destroyed: String,
}

fn main() {}
