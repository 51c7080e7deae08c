use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    fn start(&mut self) {}
}

mod movement {
    impl super::Door {
        pub fn update(&mut self) {}
    }
}

fn main() {}
