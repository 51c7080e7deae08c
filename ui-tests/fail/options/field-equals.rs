use ignifx::prelude::*;

#[component]
struct Mover {
    #[field = "speed"]
    speed: f32,
}

fn main() {}
