use ignifx::prelude::*;

#[derive(Field)]
struct Tree(Vec<Tree>);

fn main() {}
