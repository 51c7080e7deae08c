use ignifx::prelude::*;

coroutine!(
    fn run(name: String) {
        let forget = || drop(name);
        yield;
        forget();
    }
);

fn main() {}
