use ignifx::prelude::*;

coroutine!(
    fn run() {
        let Some(_) = Some(1) else {
            yield;
        };
    }
);

fn main() {}
