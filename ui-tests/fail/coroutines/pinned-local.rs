use ignifx::prelude::*;

coroutine!(
    fn run() {
        let _pinned = std::pin::pin!(1);
        yield;
    }
);

fn main() {}
