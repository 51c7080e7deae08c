use ignifx::prelude::*;

coroutine!(
    fn run() {
        #[cfg(debug_assertions)]
        let _start = 1;
        yield;
    }
);

fn main() {}
