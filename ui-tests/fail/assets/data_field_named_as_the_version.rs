use ignifx::prelude::*;

#[data(extensions("weapon.json"))]
struct Weapon {
    schema_version: u32,
}

fn main() {}
