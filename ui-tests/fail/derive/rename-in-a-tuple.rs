use ignifx::prelude::*;

#[derive(Field)]
struct Cell(#[field(rename = "x")] i32, i32);

fn main() {}
