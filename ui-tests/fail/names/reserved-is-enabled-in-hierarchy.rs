use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    is_enabled_in_hierarchy: bool,
}

fn main() {}
