use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = 5, min = 0)]
    speed: f32,
}

fn main() {}
