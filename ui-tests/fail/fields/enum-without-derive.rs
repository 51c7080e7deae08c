use ignifx::prelude::*;

enum Gait {
    Walk,
    Run,
}

#[component]
struct Mover {
    #[field]
    gait: Gait,
}

fn main() {}
