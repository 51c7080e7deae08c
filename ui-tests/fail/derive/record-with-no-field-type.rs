use ignifx::prelude::*;

#[derive(Field)]
struct Wave {
    delay: std::path::PathBuf,
}

fn main() {}
