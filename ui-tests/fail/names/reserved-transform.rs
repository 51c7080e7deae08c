use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    transform: Vec3,
}

fn main() {}
