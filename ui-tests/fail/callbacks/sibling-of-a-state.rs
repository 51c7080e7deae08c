use ignifx::prelude::*;

#[component]
struct Health;

#[state]
struct Menu;

#[state]
impl Menu {
    fn update(&mut self, _: &mut Health) {}
}

fn main() {}
