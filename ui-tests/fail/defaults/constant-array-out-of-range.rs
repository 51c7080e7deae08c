use ignifx::prelude::*;

const GEARS: [f32; 2] = [1.0, 9.0];

#[component]
struct Engine {
    #[field(default = GEARS, max = 5.0)]
    gears: [f32; 2],
}

fn main() {}
