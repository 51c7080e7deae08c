#![deny(unused_must_use)]

use ignifx::prelude::*;

coroutine!(
    fn load() -> Result {
        yield;
        Ok(())
    }
);

coroutine!(
    fn run() {
        yield first_of((wait_seconds(1.0), all_of(vec![load(), load()])));
    }
);

fn main() {
    let _ = run();
}
