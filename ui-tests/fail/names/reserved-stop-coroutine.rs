use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    stop_coroutine: bool,
}

fn main() {}
