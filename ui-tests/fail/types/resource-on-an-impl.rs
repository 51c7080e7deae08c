use ignifx::prelude::*;

#[resource]
struct Score;

#[resource]
impl Score {}

fn main() {}
