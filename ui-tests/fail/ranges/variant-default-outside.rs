use ignifx::prelude::*;

#[derive(Field)]
enum Loot {
    Coins(#[field(default = 0, min = 1)] u32),
}

fn main() {}
