use ignifx::prelude::*;

#[state]
struct Title;

#[state]
impl Title {
    fn update(&mut self, _transform: &mut Transform) {}
}

fn main() {}
