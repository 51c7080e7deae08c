use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(5.0)]
    speed: f32,
}

fn main() {}
