use ignifx::prelude::*;

#[data(extensions("item.json"))]
struct Weapon {
    damage: f32,
}

#[data(extensions("Item.json"))]
struct Potion {
    heals: f32,
}

fn main() {}
