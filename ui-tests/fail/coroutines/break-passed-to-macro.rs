use ignifx::prelude::*;

macro_rules! run_it {
    ($code:expr) => {
        $code
    };
}

coroutine!(
    fn run() {
        loop {
            yield;
            run_it!(break);
        }
    }
);

fn main() {}
