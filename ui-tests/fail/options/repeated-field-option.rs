use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(min = 0.0, min = -1.0)]
    speed: f32,
}

fn main() {}
