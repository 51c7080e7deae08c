use ignifx::prelude::*;

fn speed() -> f32 {
    1.0
}

coroutine!(
    fn run() {
        {
            fn speed() -> f32 {
                2.0
            }
            yield wait_seconds(speed());
        }
        yield wait_seconds(speed());
    }
);

fn main() {}
