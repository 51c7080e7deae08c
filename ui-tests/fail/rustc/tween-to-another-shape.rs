use ignifx::prelude::*;

#[component]
struct Lamp {
    lit: bool,
    glow: f32,
}

fn main() {
    let _ = tween!(Lamp.glow => Vec3::ONE, 1.0);
}
