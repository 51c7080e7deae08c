use ignifx::prelude::*;

#[script]
struct Rider;

#[script]
struct Horse;

#[script]
impl Rider {
    fn update(&mut self, _: &mut Horse) {}
}

#[script]
impl Horse {
    fn update(&mut self, _: &Rider) {}
}

fn main() {}
