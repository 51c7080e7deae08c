use ignifx::prelude::*;

#[state]
struct Title;

#[state]
impl Title {
    fn awake(&mut self) {}
}

fn main() {}
