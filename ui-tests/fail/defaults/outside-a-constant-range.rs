use ignifx::prelude::*;

impl Mover {
    const LIMIT: f32 = 50.0;
}

#[component]
struct Mover {
    #[field(default = 80.0, max = Self::LIMIT)]
    speed: f32,
}

fn main() {}
