use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default)]
    speed: f32,
}

fn main() {}
