use ignifx::prelude::*;

trait Damageable {}

#[script]
struct Mover;

#[script]
impl Mover {}

#[script]
impl Damageable for Mover {}

fn main() {}
