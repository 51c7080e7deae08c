use ignifx::prelude::*;

#[derive(Field)]
struct Wave {
    delay: std::time::Duration,
}

fn main() {}
