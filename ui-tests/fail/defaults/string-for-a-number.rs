use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = "fast")]
    speed: f32,
}

fn main() {}
