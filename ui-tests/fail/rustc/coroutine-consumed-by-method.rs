use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

impl Lock {
    fn release(self) {}
}

coroutine!(
    fn run() {
        let lock = Lock(1);
        lock.release();
        yield;
    }
);

fn main() {}
