use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

const LOCK: Lock = Lock(1);

coroutine!(
    fn run() {
        let _held = &LOCK;
        yield;
    }
);

fn main() {}
