//! A character that walks up a kerb, sees a wall ahead with a ray, and jumps onto it.

use ignifx::prelude::*;

#[script(requires(CharacterController))]
struct Runner {
    rise: f32,
}

#[script]
impl Runner {
    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        if cx.is_grounded() {
            let wall = cx.raycast(cx.position(), Vec3::X, 1.5, Filter::default())?;
            self.rise = if wall.is_some() { 6.0 } else { 0.0 };
        }
        self.rise -= 9.81 * dt;
        cx.move_character(Vec3::new(3.0, self.rise, 0.0) * dt)?;
        Ok(())
    }

    fn on_collision_enter(&mut self, cx: &mut Ctx, contact: &Contact) {
        let other = cx.name(contact.other).unwrap_or_default();
        println!("meets the {other} at {:.1}", cx.position());
    }
}

fn main() -> Result {
    let mut app = App::headless();
    let world = app.world_mut();
    for (name, x, top) in [("road", 0.0, 0.0), ("kerb", 6.0, 0.2), ("wall", 12.0, 1.5)] {
        let block =
            world.build_entity().name(name).position(Vec3::new(x, top - 3.0, 0.0)).spawn()?;
        world.add(block, BoxCollider { size: Vec3::splat(6.0), ..Default::default() })?;
    }
    let runner = world.build_entity().position(Vec3::Y).spawn()?;
    world.add(runner, Runner::default())?;
    (0..240).try_for_each(|_| app.step(1.0 / 60.0))
}
