use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(alias = "topSpeed")]
    top_speed: f32,
}

fn main() {}
