use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(step = 0.0)]
    speed: f32,
}

fn main() {}
