use ignifx::prelude::*;

#[script(scene = "title.scene.json")]
struct Mover;

#[script]
impl Mover {}

fn main() {}
