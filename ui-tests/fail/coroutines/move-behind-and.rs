use ignifx::prelude::*;

struct Lock(u32);

impl Drop for Lock {
    fn drop(&mut self) {}
}

fn unlock(_: Lock) -> bool {
    true
}

coroutine!(
    fn run(is_open: bool) {
        let lock = Lock(1);
        let _ = is_open && unlock(lock);
        yield;
    }
);

fn main() {}
