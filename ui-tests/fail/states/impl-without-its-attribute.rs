use ignifx::prelude::*;

#[state]
struct Title;

impl Title {
    pub fn update(&mut self) {}
}

fn main() {}
