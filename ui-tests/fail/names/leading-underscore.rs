use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    _speed: f32,
}

fn main() {}
