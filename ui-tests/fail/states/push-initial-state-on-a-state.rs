use ignifx::prelude::*;

#[state]
struct Title;

#[state]
impl Title {
    fn push_initial_state(&mut self) {}
}

fn main() {}
