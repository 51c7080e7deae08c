use ignifx::prelude::*;

#[derive(Field)]
enum Gait {
    #[field(default)]
    Walk,
    Run,
}

fn main() {}
