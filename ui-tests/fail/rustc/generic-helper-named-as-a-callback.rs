use ignifx::prelude::*;

#[state]
struct Level;

#[state]
impl Level {}

impl Level {
    fn update<T>(&self, value: T) -> T {
        value
    }
}

fn main() {}
