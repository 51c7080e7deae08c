use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    on_hot_reload: bool,
}

fn main() {}
