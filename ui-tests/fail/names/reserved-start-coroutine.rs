use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    start_coroutine: bool,
}

fn main() {}
