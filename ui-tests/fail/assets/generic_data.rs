use ignifx::prelude::*;

#[data(extensions("table.json"))]
struct Table<T> {
    #[field]
    rows: Vec<T>,
}

#[component]
struct Holder {
    #[field]
    held: Asset<Table<f32>>,
}

fn main() {}
