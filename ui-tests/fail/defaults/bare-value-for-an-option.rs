use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = 5.0)]
    limit: Option<f32>,
}

fn main() {}
