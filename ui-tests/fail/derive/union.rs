use ignifx::prelude::*;

#[derive(Field)]
union Bits {
    float: f32,
    whole: u32,
}

fn main() {}
