use ignifx::prelude::*;

#[derive(Field, Capture)]
enum Loot {
    Nothing,
    Coins(u32),
}

#[component]
struct Chest {
    #[field]
    loot: Loot,
}

fn main() {}
