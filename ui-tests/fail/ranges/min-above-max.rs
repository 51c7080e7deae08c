use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = 5.0, min = 10.0, max = 1.0)]
    speed: f32,
}

fn main() {}
