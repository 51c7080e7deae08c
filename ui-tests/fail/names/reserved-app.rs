use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    app: String,
}

fn main() {}
