use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(range = 0.0..=50.0)]
    speed: f32,
}

fn main() {}
