use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(max = 1.0)]
    offset: Vec3,
}

fn main() {}
