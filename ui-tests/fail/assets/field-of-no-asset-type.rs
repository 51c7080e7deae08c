use ignifx::prelude::*;

struct Dialogue;

#[component]
struct Talker {
    #[field]
    lines: Asset<Dialogue>,
}

fn main() {}
