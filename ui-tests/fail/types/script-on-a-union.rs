use ignifx::prelude::*;

#[script]
union Bits {
    float: f32,
    whole: u32,
}

fn main() {}
