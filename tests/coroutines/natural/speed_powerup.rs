//! A pickup doubles the runner's speed for a while.
use ignifx::prelude::*;

#[component]
pub struct Runner {
    #[field(default = 4.0)]
    speed: f32,
}

coroutine!(
    fn boost(cx: &mut Ctx, player: Entity, multiplier: f32, seconds: f32) -> Result {
        let runner = cx.world_mut().require::<Runner>(player)?;
        let normal = runner.speed;
        runner.speed *= multiplier;
        println!("speed {}", runner.speed);
        yield wait_seconds(seconds);
        let runner = cx.world_mut().require::<Runner>(player)?;
        runner.speed = normal;
        println!("speed {}", runner.speed);
        cx.destroy_entity();
        Ok(())
    }
);

#[script]
pub struct PowerUp {}

#[script]
impl PowerUp {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let player = cx.single_entity::<Runner>()?;
        self.start_coroutine(cx, boost(player, 2.0, 1.0));
        Ok(())
    }
}

pub fn setup(world: &mut World) {
    let player = world.spawn("Player");
    world.add(player, Runner::default()).unwrap();
    let pickup = world.spawn("Boots");
    world.add(pickup, PowerUp {}).unwrap();
}
