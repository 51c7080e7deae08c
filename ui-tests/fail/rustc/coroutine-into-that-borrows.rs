use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

impl Lock {
    fn into_id(&self) {}
}

coroutine!(
    fn run() {
        let lock = Lock(1);
        lock.into_id();
        yield;
    }
);

fn main() {}
