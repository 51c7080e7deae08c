use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

coroutine!(
    fn run() {
        match Lock(1).0 {
            1 => yield,
            _ => {}
        }
    }
);

fn main() {}
