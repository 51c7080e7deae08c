use ignifx::prelude::*;

#[component]
struct Pool<T> {
    items: Vec<T>,
}

#[component]
impl<T: Clone> Pool<T> {
    fn on_attach(&mut self) {}
}

fn main() {}
