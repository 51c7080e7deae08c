use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    on_trigger_enter: String,
}

fn main() {}
