use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    target: ComponentRef<Transform>,
}

fn main() {}
