use ignifx::prelude::*;

struct Editor<'a>(&'a mut Vec<Vec3>);

#[script]
struct Door {
    waypoints: Vec<Vec3>,
}

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::open());
    }

    coroutine!(
        fn open(&mut self, cx: &mut Ctx) {
            let editor = Editor(&mut self.waypoints);
            editor.0.clear();
            yield;
        }
    );
}

fn main() {}
