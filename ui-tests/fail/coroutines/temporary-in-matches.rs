use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

coroutine!(
    fn run() {
        match matches!(Lock(1).0, 1) {
            true => yield,
            false => {}
        }
    }
);

fn main() {}
