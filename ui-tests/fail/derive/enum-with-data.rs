use ignifx::prelude::*;

#[derive(Field)]
enum Loot {
    Nothing,
    Coins(u32),
}

#[component]
struct Mover {
    #[field]
    loot: Loot,
}

fn main() {}
