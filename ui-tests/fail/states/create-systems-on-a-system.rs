use ignifx::prelude::*;

#[system]
struct Music;

#[system]
impl Music {
    fn create_systems(&mut self) {}
}

fn main() {}
