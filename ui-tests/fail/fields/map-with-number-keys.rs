use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    costs: std::collections::HashMap<u32, f32>,
}

fn main() {}
