use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(min = 1, max = 8)]
    label: String,
}

fn main() {}
