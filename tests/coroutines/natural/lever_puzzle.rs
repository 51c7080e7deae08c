//! A gate opens once every lever has signalled.
use ignifx::prelude::*;

#[script]
pub struct Lever {
    #[field]
    delay: f32,
    pulled: Signal<bool>,
}

#[script]
impl Lever {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(
            cx,
            coroutine!(|this, cx| {
                yield wait_seconds(this.delay);
                this.pulled.emit(cx, true);
            }),
        );
    }
}

#[script]
pub struct Gate {
    levers: Vec<bool>,
}

#[script]
impl Gate {
    fn start(&mut self, cx: &mut Ctx) {
        for (index, (_, lever)) in cx.query::<Lever>().enumerate() {
            self.levers.push(false);
            self.connect(cx, &lever.pulled, move |this, cx, &on| {
                this.levers[index] = on;
                println!("levers {:?}", this.levers);
                if this.levers.iter().all(|&on| on) {
                    this.start_coroutine(cx, Self::open());
                }
            });
        }
    }

    coroutine!(
        fn open(&mut self, cx: &mut Ctx) {
            yield tween!(Transform.local_position.y => 3.0, 0.5);
            println!("gate open at {}", cx.position().y);
        }
    );
}

pub fn setup(world: &mut World) {
    for delay in [0.6, 0.2, 0.4] {
        let lever = world.spawn("Lever");
        world.add(lever, Lever { delay, ..Default::default() }).unwrap();
    }
    let gate = world.spawn("Gate");
    world.add(gate, Gate::default()).unwrap();
}
