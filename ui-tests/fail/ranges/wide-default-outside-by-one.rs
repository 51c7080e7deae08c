use ignifx::prelude::*;

#[component]
struct Dice {
    #[field(default = u64::MAX, max = u64::MAX - 1)]
    seed: u64,
}

fn main() {}
