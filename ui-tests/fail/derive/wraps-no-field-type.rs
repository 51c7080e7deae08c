use ignifx::prelude::*;

#[derive(Field)]
struct Delay(std::time::Duration);

fn main() {}
