use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    enabled: bool,
}

fn main() {}
