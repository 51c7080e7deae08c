use ignifx::prelude::*;

coroutine!(
    fn run(label: &dyn std::fmt::Display) {
        yield;
        println!("{label}");
    }
);

fn main() {}
