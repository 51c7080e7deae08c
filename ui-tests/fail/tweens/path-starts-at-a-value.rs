use ignifx::prelude::*;

#[component]
struct Lamp {
    lit: bool,
    glow: f32,
}

impl Lamp {
    fn fade(&self) {
        let _ = tween!(self.glow => 0.0, 1.0);
    }
}

fn main() {
    Lamp::default().fade();
}
