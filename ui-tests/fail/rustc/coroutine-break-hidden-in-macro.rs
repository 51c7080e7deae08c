use ignifx::prelude::*;

macro_rules! leave {
    () => {
        break
    };
}

coroutine!(
    fn run() {
        loop {
            yield;
            leave!();
        }
    }
);

fn main() {}
