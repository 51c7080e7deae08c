use ignifx::prelude::*;

coroutine!(
    fn run() {
        #[allow(non_upper_case_globals)]
        const one: i32 = 1;
        if let one = 1 {
            yield;
            println!("{one}");
        }
    }
);

fn main() {}
