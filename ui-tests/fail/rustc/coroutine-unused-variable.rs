use ignifx::prelude::*;

#[deny(unused_variables)]
mod game {
    use super::*;

    coroutine!(
        pub fn run() {
            let height = 2.0;
            yield;
        }
    );
}

fn main() {}
