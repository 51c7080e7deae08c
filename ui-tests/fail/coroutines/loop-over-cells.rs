use ignifx::prelude::*;

coroutine!(
    fn run(counts: Vec<std::cell::Cell<u32>>) {
        for count in &counts {
            yield;
            count.set(0);
        }
    }
);

fn main() {}
