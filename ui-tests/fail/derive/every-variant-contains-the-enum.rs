use ignifx::prelude::*;

#[derive(Field)]
enum Chain {
    Link(Box<Chain>),
}

fn main() {}
