use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    scores: Vec<i64>,
}

fn main() {}
