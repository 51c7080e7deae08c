use ignifx::prelude::*;

#[component]
struct Lamp {
    lit: bool,
    glow: f32,
}

fn main() {
    let _ = tween!(Lamp.lit => true, 1.0);
}
