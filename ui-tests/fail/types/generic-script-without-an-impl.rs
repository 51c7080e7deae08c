use ignifx::prelude::*;

#[script]
struct Pool<T> {
    items: Vec<T>,
}

fn main() {
    let _ = App::builder().register::<Pool<u32>>();
}
