use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(min = 0.0 max = 5.0)]
    speed: f32,
}

fn main() {}
