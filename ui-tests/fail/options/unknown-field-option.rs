use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(slider)]
    speed: f32,
}

fn main() {}
