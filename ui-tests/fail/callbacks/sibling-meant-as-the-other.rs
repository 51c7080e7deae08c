use ignifx::prelude::*;

#[component]
struct Health;

#[script]
struct Spike;

#[script]
impl Spike {
    fn on_trigger_enter(&mut self, _other: &mut Health) {}
}

fn main() {}
