use ignifx::prelude::*;

#[saved(alias = "pay")]
fn pay_wages(_: &mut World) {}

#[saved(alias = "pay")]
fn pay_bonus(_: &mut World) {}

fn main() {}
