use ignifx::prelude::*;

struct Stop {
    seconds: f32,
}

#[component]
struct Mover {
    #[field]
    stops: Vec<Stop>,
}

fn main() {}
