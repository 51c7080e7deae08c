use ignifx::prelude::*;

#[saved]
pub fn clear<T: Component>(_: &mut World) {}

fn main() {}
