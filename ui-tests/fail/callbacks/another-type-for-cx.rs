use ignifx::prelude::*;

struct Game;

#[script]
struct Mover;

#[script]
impl Mover {
    fn start(&mut self, _game: &mut Game) {}
}

fn main() {}
