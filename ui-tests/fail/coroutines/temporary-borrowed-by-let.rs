use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

coroutine!(
    fn run() {
        let _held = &Lock(1);
        yield;
    }
);

fn main() {}
