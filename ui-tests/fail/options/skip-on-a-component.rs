use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(skip)]
    speed: f32,
}

fn main() {}
