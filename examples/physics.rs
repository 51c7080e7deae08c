//! A ball that falls through a hoop and bounces on the floor.

use ignifx::prelude::*;

#[script(requires(Rigidbody))]
struct Ball {
    bounces: u32,
}

#[script]
impl Ball {
    fn on_trigger_enter(&mut self, cx: &mut Ctx) {
        println!("through the hoop at {:.1} m/s", cx.velocity().length());
    }

    fn on_collision_enter(&mut self, cx: &mut Ctx, contact: &Contact) {
        let other = cx.name(contact.other).unwrap_or_default();
        println!("hit {other} at {:.1} m/s", contact.relative_velocity.length());
        self.bounces += 1;
        if self.bounces == 4 {
            cx.quit();
        }
    }
}

fn main() -> Result {
    let mut app = App::headless();
    let world = app.world_mut();
    let floor = world.spawn("Floor");
    world.add(floor, BoxCollider { size: Vec3::new(10.0, 0.2, 10.0), ..Default::default() })?;
    let hoop = world.build_entity().position(Vec3::Y * 4.0).spawn()?;
    world.add(hoop, SphereCollider { is_trigger: true, ..Default::default() })?;
    let ball = world.build_entity().position(Vec3::Y * 6.0).spawn()?;
    world.add(ball, SphereCollider { restitution: 0.6, ..Default::default() })?;
    world.add(ball, Ball::default())?;

    while !app.world().quit_requested() {
        app.step(1.0 / 60.0)?;
    }
    Ok(())
}
