use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    require_component: bool,
}

fn main() {}
