use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(defualt = 5.0, min = 1.0)]
    speed: f32,
}

fn main() {}
