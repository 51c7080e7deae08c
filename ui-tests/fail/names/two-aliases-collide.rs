use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(alias = "speed")]
    walk_speed: f32,
    #[field(alias = "speed")]
    run_speed: f32,
}

fn main() {}
