use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    speed: f32,
    #[field(alias = "speed")]
    top_speed: f32,
}

fn main() {}
