use ignifx::prelude::*;

#[component]
struct Lamp {
    is_on: bool,
}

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
            if let Some(lamp) = cx.get::<Lamp>() {
                yield;
                println!("{}", lamp.is_on);
            }
        }
    );
}

fn main() {}
