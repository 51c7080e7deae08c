use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    async fn start(&mut self) {}
}

fn main() {}
