use ignifx::prelude::*;

#[component]
struct Label<'a> {
    text: &'a str,
}

fn main() {}
