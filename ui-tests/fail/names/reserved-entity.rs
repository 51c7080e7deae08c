use ignifx::prelude::*;

#[component]
struct Mover {
    #[field]
    entity: EntityRef,
}

fn main() {}
