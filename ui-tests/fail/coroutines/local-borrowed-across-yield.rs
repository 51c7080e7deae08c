use ignifx::prelude::*;

coroutine!(
    fn run() {
        let name = String::from("door");
        let view = name.as_str();
        yield;
        println!("{view}");
    }
);

fn main() {}
