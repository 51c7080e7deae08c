use ignifx::prelude::*;

#[derive(Field)]
struct Delay(std::path::PathBuf);

fn main() {}
