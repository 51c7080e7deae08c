use ignifx::prelude::*;

#[derive(Field)]
enum Gait {
    Walk,
    Run,
}

#[component]
struct Mover {
    #[field(default = Gait::Sprint)]
    gait: Gait,
}

fn main() {}
