use ignifx::prelude::*;

#[macro_use]
mod logging {
    macro_rules! debug {
        ($name:ident) => {
            let $name = 2;
        };
    }
}

coroutine!(
    fn run() {
        let _level = 1;
        debug!(_level);
        yield;
    }
);

fn main() {}
