use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(rename = "fixedUpdate")]
    steady: bool,
}

fn main() {}
