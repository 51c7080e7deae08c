use ignifx::prelude::*;

#[component(type_id = "mygame/Mover")]
struct Mover;

mod enemies {
    #[ignifx::component(type_id = "mygame/Mover")]
    struct Chaser;
}

fn main() {}
