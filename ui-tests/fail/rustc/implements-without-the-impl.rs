use ignifx::prelude::*;

trait Damageable {}

#[component(implements(Damageable))]
struct Mover;

fn main() {}
