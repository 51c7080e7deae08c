use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn start(&mut self) -> Result<u32> {
        Ok(1)
    }
}

fn main() {}
