use ignifx::prelude::*;

coroutine!(
    fn run() {
        let count = (1, 2);
        let first = &count.0;
        yield;
        println!("{first}");
    }
);

fn main() {}
