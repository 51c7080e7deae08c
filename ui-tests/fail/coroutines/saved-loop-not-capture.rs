use ignifx::prelude::*;

coroutine!(
    #[saved]
    fn spell() {
        for _letter in "hello".chars().scan(0, |_, letter| Some(letter)) {
            yield;
        }
    }
);

fn main() {}
