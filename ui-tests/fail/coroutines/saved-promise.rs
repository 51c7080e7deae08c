use ignifx::prelude::*;

coroutine!(
    #[saved]
    fn fetch() -> Result {
        yield promise().0
    }
);

fn main() {}
