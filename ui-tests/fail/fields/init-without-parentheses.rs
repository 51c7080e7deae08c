use ignifx::prelude::*;

#[component]
struct Mover {
    #[init = "now"]
    born: std::time::Instant,
}

fn main() {}
