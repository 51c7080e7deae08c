use ignifx::prelude::*;

coroutine!(
    #[saved]
    fn later<T: Capture>(value: T) -> T {
        yield;
        value
    }
);

fn main() {}
