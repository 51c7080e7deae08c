use ignifx::prelude::*;

coroutine!(yield wait_seconds(1.0));

fn main() {}
