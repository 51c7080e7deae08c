use ignifx::prelude::*;

#[derive(Capture)]
pub struct Inventory {
    pub gold: u32,
    #[capture(alias = "gold")]
    pub coins: u32,
}

fn main() {}
