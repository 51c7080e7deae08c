use ignifx::prelude::*;

#[component]
struct Health;

#[script]
struct Poison;

#[script]
impl Poison {
    fn update(&mut self, _now: &mut Health, _before: &Health) {}
}

fn main() {}
