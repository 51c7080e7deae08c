use ignifx::prelude::*;

#[data(extensions("names.json"))]
struct Names(Vec<String>);

#[component]
struct Holder {
    #[field]
    held: Asset<Names>,
}

fn main() {}
