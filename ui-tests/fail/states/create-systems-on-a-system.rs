use ignifx::prelude::*;

#[game_system]
struct Music;

#[game_system]
impl Music {
    fn create_systems(&mut self) {}
}

fn main() {}
