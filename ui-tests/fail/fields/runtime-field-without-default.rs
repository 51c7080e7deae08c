use ignifx::prelude::*;

#[component]
struct Mover {
    born: std::time::Instant,
}

fn main() {}
