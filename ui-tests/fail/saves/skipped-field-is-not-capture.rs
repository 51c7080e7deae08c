use ignifx::prelude::*;

#[derive(Field)]
pub struct Stats {
    pub level: u32,
    #[field(skip)]
    pub cache: std::rc::Rc<u32>,
}

fn main() {}
