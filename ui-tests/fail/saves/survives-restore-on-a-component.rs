use ignifx::prelude::*;

#[component(survives_restore)]
pub struct Volume;

fn main() {}
