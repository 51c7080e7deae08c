use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    speed_2: f32,
    #[field]
    speed2: f32,
}

fn main() {}
