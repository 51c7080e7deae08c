use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    stop_all_coroutines: bool,
}

fn main() {}
