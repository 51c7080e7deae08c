use ignifx::prelude::*;

#[derive(Field)]
enum Loot {
    Nothing,
    Map { file: std::path::PathBuf },
}

fn main() {}
