use ignifx::prelude::*;

coroutine!(
    #[saved]
    fn hold() {
        let _guard = std::rc::Rc::new(1_u8);
        yield;
    }
);

fn main() {}
