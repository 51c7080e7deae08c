use ignifx::prelude::*;

struct Wave(u32);

coroutine!(
    fn run(wave: Wave) {
        let current = &wave;
        yield;
        println!("{}", current.0);
    }
);

fn main() {}
