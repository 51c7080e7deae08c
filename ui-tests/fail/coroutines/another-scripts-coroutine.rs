use ignifx::prelude::*;

#[script]
struct Door {
    waypoints: Vec<Vec3>,
}

#[script]
impl Door {
    coroutine!(
        fn open(&mut self) {}
    );
}

#[script]
struct Guard;

#[script]
impl Guard {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Door::open());
    }
}

fn main() {}
