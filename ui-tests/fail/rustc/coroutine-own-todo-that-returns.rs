use ignifx::prelude::*;

#[macro_use]
mod logging {
    macro_rules! todo {
        () => {
            println!("later")
        };
    }
}

coroutine!(
    fn run() {
        todo!();
        yield;
    }
);

fn main() {}
