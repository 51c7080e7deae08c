use ignifx::prelude::*;

#[component]
struct Rope {
    points: Vec<Vec3>,
}

fn main() {
    let _ = tween!(Rope.points => Vec::new(), 1.0);
}
