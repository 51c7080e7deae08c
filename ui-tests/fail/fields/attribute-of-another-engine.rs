use ignifx::prelude::*;

#[component]
struct Mover {
    #[export]
    speed: f32,
}

fn main() {}
