use ignifx::prelude::*;

#[deny(unused_mut)]
mod game {
    use super::*;

    coroutine!(
        pub fn run() {
            let mut height = 2.0;
            yield;
            println!("{height}");
        }
    );
}

fn main() {}
