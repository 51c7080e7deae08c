use ignifx::prelude::*;

coroutine!(
    fn run() {
        let count = 1;
        yield;
        count += 1;
        println!("{count}");
    }
);

fn main() {}
