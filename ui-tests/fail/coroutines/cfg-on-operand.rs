use ignifx::prelude::*;

coroutine!(
    fn run() {
        let () = #[cfg(debug_assertions)] yield;
    }
);

fn main() {}
