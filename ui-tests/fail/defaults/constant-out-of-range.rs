use ignifx::prelude::*;

type Speed = f32;
const SPEED: Speed = 80.0;

#[component]
struct Mover {
    #[field(default = SPEED, max = 50.0)]
    speed: Speed,
}

fn main() {}
