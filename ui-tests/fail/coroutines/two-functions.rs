use ignifx::prelude::*;

coroutine!(
    fn first() {}
    fn second() {}
);

fn main() {}
