use ignifx::prelude::*;

#[game_system]
struct Music;

#[game_system]
impl Music {
    fn late_update(&mut self) {}
}

fn main() {}
