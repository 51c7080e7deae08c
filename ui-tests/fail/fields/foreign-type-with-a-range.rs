use ignifx::prelude::*;

#[component]
struct Mover {
    #[field(min = 0)]
    delay: std::path::PathBuf,
}

fn main() {}
