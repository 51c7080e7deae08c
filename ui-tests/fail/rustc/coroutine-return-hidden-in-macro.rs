use ignifx::prelude::*;

macro_rules! leave {
    () => {
        return 1
    };
}

coroutine!(
    fn run() -> u32 {
        yield;
        leave!();
        2
    }
);

fn main() {}
