use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(maximum = 5.0)]
    speed: f32,
}

fn main() {}
