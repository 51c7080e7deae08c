use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

coroutine!(
    fn run() {
        let lock = Lock(1);
        drop(lock);
        yield;
        println!("{}", lock.0);
    }
);

fn main() {}
