use ignifx::prelude::*;

#[system]
struct Music;

#[system]
impl Music {
    fn late_update(&mut self) {}
}

fn main() {}
