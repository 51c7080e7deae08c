use ignifx::prelude::*;

#[derive(Field)]
enum Gait {
    Run,
    #[field(rename = "run")]
    Sprint,
}

fn main() {}
