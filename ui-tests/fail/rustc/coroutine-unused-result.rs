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
        yield load();
    }
);

fn main() {
    let _ = run();
}
