use ignifx::prelude::*;

struct Wave(u32);

coroutine!(
    fn run(wave: &Wave) {
        yield;
        println!("{}", wave.0);
    }
);

fn main() {}
