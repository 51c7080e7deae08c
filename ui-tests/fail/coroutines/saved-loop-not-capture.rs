use ignifx::prelude::*;

coroutine!(
    #[saved]
    fn spell() {
        for _letter in "hello".chars() {
            yield;
        }
    }
);

fn main() {}
