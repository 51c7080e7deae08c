use ignifx::prelude::*;

#[component]
struct Grid {
    #[field(min = 1)]
    size: [u32; 2],
}

fn main() {}
