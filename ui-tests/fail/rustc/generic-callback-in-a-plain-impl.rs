use ignifx::prelude::*;

#[script]
struct Pool<T: 'static>(Vec<T>);

#[script]
impl<T> Pool<T> {}

impl<T> Pool<T> {
    fn update(&mut self) {}
}

fn main() {}
