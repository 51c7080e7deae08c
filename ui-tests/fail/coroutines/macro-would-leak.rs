use ignifx::prelude::*;

macro_rules! speed {
    () => {
        1
    };
}

coroutine!(
    fn run() -> u32 {
        {
            macro_rules! speed {
                () => {
                    2
                };
            }
            yield wait_seconds(speed!() as f32);
        }
        speed!()
    }
);

fn main() {
    let _ = speed!();
}
