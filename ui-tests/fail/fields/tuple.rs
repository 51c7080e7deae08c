use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    cell: (i32, i32),
}

fn main() {}
