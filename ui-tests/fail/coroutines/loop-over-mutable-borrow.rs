use ignifx::prelude::*;

coroutine!(
    fn run(mut counts: Vec<u32>) {
        for count in counts.iter_mut() {
            yield;
            *count = 0;
        }
    }
);

fn main() {}
