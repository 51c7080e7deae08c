use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(min = "0")]
    speed: f32,
}

fn main() {}
