use ignifx::prelude::*;

#[component]
struct Dice {
    #[field(default = 1..7, max = 6)]
    faces: std::ops::Range<u8>,
}

fn main() {}
