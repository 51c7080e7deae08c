use ignifx::prelude::*;

coroutine!(
    fn run() {
        #[cfg(debug_assertions)]
        yield;
    }
);

fn main() {}
