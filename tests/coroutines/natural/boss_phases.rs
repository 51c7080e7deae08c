//! A boss changes its attacks as its health falls.
use ignifx::prelude::*;

#[component]
pub struct Health {
    #[field(default = 100.0)]
    current: f32,
}

#[script(requires(Health))]
pub struct Boss {
    attacks: u32,
}

#[script]
impl Boss {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::fight());
    }

    fn update(&mut self, health: &mut Health, dt: f32) {
        health.current -= 40.0 * dt;
    }

    coroutine!(
        fn fight(&mut self, cx: &mut Ctx, health: &Health) {
            println!("phase one");
            while health.current > 60.0 {
                yield self.attack("slam", 0.3);
            }
            println!("phase two");
            yield first_of((self.frenzy(), wait_until(|| health.current <= 0.0)));
            println!("defeated after {} attacks", self.attacks);
            cx.destroy_entity();
        }

        fn frenzy(&mut self) {
            loop {
                yield self.attack("claw", 0.15);
                yield self.attack("bite", 0.2);
            }
        }

        fn attack(&mut self, name: &'static str, wind_up: f32) {
            yield wait_seconds(wind_up);
            self.attacks += 1;
            println!("{name}!");
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Boss");
    world.add(entity, Boss::default()).unwrap();
}
