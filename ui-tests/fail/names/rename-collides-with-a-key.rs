use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    top_speed: f32,
    #[field(rename = "topSpeed")]
    limit: f32,
}

fn main() {}
