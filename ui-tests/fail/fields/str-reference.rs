use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    label: &'static str,
}

fn main() {}
