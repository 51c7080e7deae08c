use ignifx::prelude::*;

#[application]
struct Game;

#[application]
impl Game {
    fn on_create(&mut self) {}
}

fn main() {}
