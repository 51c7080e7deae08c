use ignifx::prelude::*;

#[derive(Field)]
struct Metres(#[field(min = 0.0)] f32);

fn main() {}
