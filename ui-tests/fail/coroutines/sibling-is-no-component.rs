use ignifx::prelude::*;

#[derive(Default)]
struct Tally;

#[script]
struct Coin;

#[script]
impl Coin {
    coroutine!(
        fn count(&mut self, _tally: &mut Tally) {
            yield;
            yield;
        }
    );
}

fn main() {}
