use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(default = vec![3, 0, 5], min = 1)]
    waves: Vec<u32>,
}

fn main() {}
