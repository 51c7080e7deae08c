use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(hidden)]
    #[field(hidden)]
    speed: f32,
}

fn main() {}
