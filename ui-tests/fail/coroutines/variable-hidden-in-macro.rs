use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

#[macro_export]
macro_rules! hold {
    () => {
        let _lock = Lock(1);
    };
}

coroutine!(
    fn run() {
        hold!();
        yield;
    }
);

fn main() {}
