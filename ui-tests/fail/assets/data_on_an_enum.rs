use ignifx::prelude::*;

#[data(extensions("loot.json"))]
enum Loot {
    Gold,
}

#[component]
struct Holder {
    #[field]
    held: Asset<Loot>,
}

fn main() {}
