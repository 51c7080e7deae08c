use ignifx::prelude::*;

#[data(extensions("weapons/*.json"))]
struct Weapon {
    damage: f32,
}

fn main() {}
