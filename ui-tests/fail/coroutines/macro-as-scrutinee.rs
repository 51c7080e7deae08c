use ignifx::prelude::*;

macro_rules! find {
    () => {
        Some(1)
    };
}

coroutine!(
    fn run() {
        if let Some(_) = find!() {
            yield;
        }
    }
);

fn main() {}
