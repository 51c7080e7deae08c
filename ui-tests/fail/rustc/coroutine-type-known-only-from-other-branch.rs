use ignifx::prelude::*;

coroutine!(
    fn run() {
        let mut names = Vec::new();
        if names.is_empty() {
            yield;
            names.push(String::new());
        } else {
            println!("{}", names[0].len());
        }
    }
);

fn main() {}
