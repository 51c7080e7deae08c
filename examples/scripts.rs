//! A script with fields, which requires a component and follows a reference.

use ignifx::prelude::*;

#[component(type_id = "example/Stamina")]
struct Stamina {
    /// Seconds of running that are left.
    #[field(default = 2.0, min = 0.0)]
    seconds: f32,
}

#[script(type_id = "example/Chaser", requires(Stamina))]
struct Chaser {
    /// Metres per second.
    #[field(default = 5.0, min = 0.0, max = 50.0)]
    speed: f32,
    #[field]
    target: EntityRef,
}

#[script]
impl Chaser {
    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        cx.look_at(cx.world_position(self.target)?);
        cx.translate(Vec3::Z * self.speed * dt);
        let stamina = cx.require::<Stamina>()?;
        stamina.seconds -= dt;
        if stamina.seconds <= 0.0 {
            println!("{} gives up at {:.1}", cx.entity_name(), cx.position());
            cx.quit();
        }
        Ok(())
    }
}

fn main() -> Result {
    let mut app = App::headless(); // Both types are registered already.
    let world = app.world_mut();
    let hare = world.build_entity().position(Vec3::new(30.0, 0.0, 40.0)).spawn()?;
    let wolf = world.spawn("Wolf");
    world.add(wolf, Chaser { target: hare.into(), ..Default::default() })?;
    while !app.world().quit_requested() {
        app.step(1.0 / 60.0)?;
    }
    Ok(())
}
