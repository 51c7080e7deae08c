use ignifx::prelude::*;

#[state]
struct Title;

#[script]
impl Title {
    fn update(&mut self) {}
}

fn main() {}
