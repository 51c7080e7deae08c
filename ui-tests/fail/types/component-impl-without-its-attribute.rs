use ignifx::prelude::*;

#[component]
struct Health;

impl Health {
    pub fn on_attach(&mut self) {}
}

fn main() {}
