use ignifx::prelude::*;

#[macro_export]
macro_rules! say {
    ($text:expr) => {
        println!("{}", $text);
        yield wait_seconds(0.3);
    };
}

coroutine!(
    fn run() {
        say!("Hello");
        say!("Goodbye");
    }
);

fn main() {}
