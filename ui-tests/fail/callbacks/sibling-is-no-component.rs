use ignifx::prelude::*;

#[resource]
struct Score;

#[script]
struct Coin;

#[script]
impl Coin {
    fn update(&mut self, _: &mut Ctx, _score: &mut Score) {}
}

fn main() {}
