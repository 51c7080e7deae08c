use ignifx::prelude::*;

#[derive(Field)]
struct Cell(i32, i32);

fn main() {}
