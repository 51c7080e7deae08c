use ignifx::prelude::*;

coroutine!(
    fn run() {
        let count: i32;
        yield;
        println!("{count}");
    }
);

fn main() {}
