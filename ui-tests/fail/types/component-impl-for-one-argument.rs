use ignifx::prelude::*;

#[component]
struct Pool<T> {
    items: Vec<T>,
}

#[component]
impl Pool<u32> {
    fn on_attach(&mut self) {}
}

fn main() {}
