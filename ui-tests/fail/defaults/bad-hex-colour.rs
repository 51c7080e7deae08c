use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = "#ff00f")]
    tint: Color,
}

fn main() {}
