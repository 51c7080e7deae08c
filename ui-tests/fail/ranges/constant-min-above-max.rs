use ignifx::prelude::*;

const SLOW: f32 = 9.0;
const FAST: f32 = 2.0;

#[component]
struct Mover {
    #[field(min = SLOW, max = FAST)]
    speed: f32,
}

fn main() {}
