use ignifx::prelude::*;

coroutine!(
    fn run() {
        let count = 1_u8;
        yield;
        let _: String = count;
    }
);

fn main() {}
