use ignifx::prelude::*;

coroutine!(
    fn run() {
        let count = 1;
        println!("{count}");
        yield;
        count = 2;
        println!("{count}");
    }
);

fn main() {}
