use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

coroutine!(
    fn run() {
        drop(match Some(Lock(1)) {
            Some(_) => yield,
            None => {}
        });
    }
);

fn main() {}
