//! Poison takes health from the component beside it, tick by tick.
use ignifx::prelude::*;

#[component]
pub struct Health {
    #[field(default = 30)]
    hp: i32,
}

#[script(requires(Health))]
pub struct Poison {
    #[field(default = 5)]
    ticks: u32,
    #[field(default = 4)]
    damage: i32,
}

#[script]
impl Poison {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::hurt());
    }

    coroutine!(
        fn hurt(&mut self, cx: &mut Ctx, health: &mut Health) -> Result {
            for tick in 1..=self.ticks {
                health.hp -= self.damage;
                println!("tick {tick}: {} hp", health.hp);
                yield wait_seconds(0.25);
            }
            println!("the poison wears off");
            cx.destroy_self();
            Ok(())
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Poison");
    world.add(entity, Poison::default()).unwrap();
}
