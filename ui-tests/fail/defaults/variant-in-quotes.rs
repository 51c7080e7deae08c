use ignifx::prelude::*;

#[derive(Field)]
enum Gait {
    Walk,
    Run,
}

#[component]
struct Mover {
    #[field(default = "run")]
    gait: Gait,
}

fn main() {}
