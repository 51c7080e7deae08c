use ignifx::prelude::*;

coroutine!(
    fn run() {
        yield String::from("soon");
    }
);

fn main() {}
