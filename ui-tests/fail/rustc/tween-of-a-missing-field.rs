use ignifx::prelude::*;

#[component]
struct Lamp {
    lit: bool,
    glow: f32,
}

fn main() {
    let _ = tween!(Lamp.glw => 1.0, 1.0);
}
