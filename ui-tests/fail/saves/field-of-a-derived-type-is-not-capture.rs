use ignifx::prelude::*;

#[derive(Capture)]
pub struct Inventory {
    pub gold: u32,
    pub shop: std::rc::Rc<u32>,
}

fn main() {}
