use ignifx::prelude::*;

macro_rules! ticks {
    () => {
        fn update(&mut self) {}
    };
}

#[state]
struct Menu;

#[state]
impl Menu {
    ticks!();
}

fn main() {}
