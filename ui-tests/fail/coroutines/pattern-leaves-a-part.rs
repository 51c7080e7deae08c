use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

coroutine!(
    fn run() {
        let pair = (Lock(1), Lock(2));
        let (_first, _) = pair;
        yield;
    }
);

fn main() {}
