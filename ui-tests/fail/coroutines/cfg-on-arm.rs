use ignifx::prelude::*;

coroutine!(
    fn run() {
        match 1 {
            #[cfg(debug_assertions)]
            1 => yield,
            _ => yield,
        }
    }
);

fn main() {}
