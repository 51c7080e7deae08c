use ignifx::prelude::*;

#[derive(Field)]
enum Gait {}

fn main() {}
