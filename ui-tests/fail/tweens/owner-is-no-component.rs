use ignifx::prelude::*;

struct Lamp {
    glow: f32,
}

fn main() {
    let _ = tween!(Lamp.glow => 1.0, 1.0);
}
