use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    start: Vec3,
}

fn main() {}
