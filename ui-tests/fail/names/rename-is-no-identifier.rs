use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(rename = "top speed")]
    speed: f32,
}

fn main() {}
