use ignifx::prelude::*;

coroutine!(
    fn run() {
        macro_rules! leave {
            () => {
                break
            };
        }
        loop {
            yield;
            leave!();
        }
    }
);

fn main() {}
