use ignifx::prelude::*;

const SPEED: f64 = 5.0;

#[component]
struct Mover {
    #[field(default = SPEED, max = 9.0)]
    speed: f32,
}

fn main() {}
