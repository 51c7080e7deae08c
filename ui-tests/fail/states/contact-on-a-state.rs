use ignifx::prelude::*;

#[state]
struct Title;

#[state]
impl Title {
    fn on_trigger_enter(&mut self) {}
}

fn main() {}
