use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    uid: String,
}

fn main() {}
