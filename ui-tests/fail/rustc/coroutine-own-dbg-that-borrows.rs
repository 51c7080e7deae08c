use ignifx::prelude::*;

#[derive(Debug)]
struct Lock;

impl Drop for Lock {
    fn drop(&mut self) {}
}

#[macro_use]
mod logging {
    macro_rules! dbg {
        ($value:expr) => {
            println!("{:?}", $value)
        };
    }
}

coroutine!(
    fn run() {
        let lock = Lock;
        dbg!(lock);
        yield;
    }
);

fn main() {}
