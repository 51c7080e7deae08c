use ignifx::prelude::*;

trait Opens {
    coroutine!(
        #[saved]
        fn open(&mut self) {
            yield;
        }
    );
}

fn main() {}
