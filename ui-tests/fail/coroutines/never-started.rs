use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.open(cx);
    }

    coroutine!(
        fn open(&mut self, cx: &mut Ctx) {
            yield;
        }
    );
}

fn main() {}
