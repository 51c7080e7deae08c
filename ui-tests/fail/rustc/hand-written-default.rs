use ignifx::prelude::*;

#[component]
struct Mover;

impl Default for Mover {
    fn default() -> Self {
        Self
    }
}

fn main() {}
