//! A motor swings a weight round on a rope, faster and faster, until the rope breaks.

use ignifx::prelude::*;

#[script(requires(HingeJoint))]
struct Rotor {
    speed: f32,
}

#[script]
impl Rotor {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_break);
    }

    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        self.speed += 60.0 * dt;
        cx.require::<HingeJoint>()?.motor = Motor::Speed(self.speed);
        Ok(())
    }

    fn on_break(&mut self, cx: &mut Ctx, event: &JointBroken) {
        let (force, speed) = (event.force.length(), self.speed);
        println!("the rope broke under {force:.0} N, at {speed:.0} degrees a second");
        cx.quit();
    }
}

fn main() -> Result {
    let mut app = App::headless();
    let world = app.world_mut();
    let rotor = world.spawn("Rotor");
    world.add(rotor, BoxCollider { size: Vec3::new(2.0, 0.1, 0.1), ..Default::default() })?;
    world.add(rotor, Rigidbody { mass: 10.0, ..Default::default() })?;
    world.add(rotor, HingeJoint { pin_to_world: true, ..Default::default() })?;
    world.add(rotor, Rotor::default())?;

    let weight = world.build_entity().position(Vec3::new(1.0, -1.0, 0.0)).spawn()?;
    world.add(weight, Rigidbody::default())?;
    let rope = SpringJoint {
        connected_body: rotor.into(),
        connected_anchor: Some(Vec3::X),
        stiffness: 0.0,
        damping: 0.0,
        max_length: Some(1.0),
        break_force: Some(50.0),
        ..Default::default()
    };
    world.add(weight, rope)?;

    while !app.world().quit_requested() {
        app.step(1.0 / 60.0)?;
    }
    Ok(())
}
