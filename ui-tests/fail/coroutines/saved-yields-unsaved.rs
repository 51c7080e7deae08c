use ignifx::prelude::*;

coroutine!(
    fn inner() {
        yield;
    }
);

coroutine!(
    #[saved]
    fn outer() {
        yield first_of((inner(), wait_seconds(1.0)));
    }
);

fn main() {}
