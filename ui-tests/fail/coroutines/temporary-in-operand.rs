use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

coroutine!(
    fn run() {
        let _pair = (Lock(1).0, yield);
    }
);

fn main() {}
