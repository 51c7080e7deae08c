use ignifx::prelude::*;

const SPEED: f64 = 5.0;

#[component]
struct Mover {
    #[field(default = SPEED)]
    speed: f32,
}

fn main() {}
