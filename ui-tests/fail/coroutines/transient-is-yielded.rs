use ignifx::prelude::*;

coroutine!(
    #[transient]
    fn blink() {
        yield;
    }
);

coroutine!(
    fn outer() {
        yield blink();
    }
);

fn main() {}
