use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::open());
    }

    coroutine!(
        fn open(&mut self) -> IEnumerator {
            yield;
        }
    );
}

fn main() {}
