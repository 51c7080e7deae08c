use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

macro_rules! release {
    ($lock:expr) => {
        drop($lock)
    };
}

coroutine!(
    fn run() {
        let lock = Lock(1);
        release!(lock);
        yield;
    }
);

fn main() {}
