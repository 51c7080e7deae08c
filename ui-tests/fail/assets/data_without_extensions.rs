use ignifx::prelude::*;

#[data]
struct Weapon {
    damage: f32,
}

#[component]
struct Holder {
    #[field]
    held: Asset<Weapon>,
}

fn main() {}
