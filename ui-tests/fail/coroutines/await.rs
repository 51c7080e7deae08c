use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::open());
    }

    coroutine!(
        fn open(&mut self, cx: &mut Ctx) {
            wait_seconds(1.0).await;
        }
    );
}

fn main() {}
