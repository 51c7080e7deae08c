use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {}

impl Door {
    coroutine!(
        #[saved]
        fn open(&mut self) {
            yield;
        }
    );
}

fn main() {}
