use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = 80.0, min = 0.0, max = 50.0)]
    speed: f32,
}

fn main() {}
