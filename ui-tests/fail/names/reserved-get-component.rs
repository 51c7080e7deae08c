use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    get_component: bool,
}

fn main() {}
