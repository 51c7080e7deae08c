//! The simulation goes on bit for bit, or is rebuilt if another version saved it.

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx_tests::run;

use crate::continues_exactly;
use crate::forging::edited;

#[script]
struct Feeler {
    enters: u32,
    stays: u32,
    exits: u32,
    impulse: f32,
}

#[script]
impl Feeler {
    fn on_collision_enter(&mut self, contact: &Contact) {
        self.enters += 1;
        self.impulse += contact.normal_impulse;
    }

    fn on_collision_stay(&mut self) {
        self.stays += 1;
    }

    fn on_collision_exit(&mut self) {
        self.exits += 1;
    }
}

#[script]
struct Walker;

#[script]
impl Walker {
    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        cx.move_character(Vec3::new(2.0, -3.0, 0.0) * dt).map(drop)
    }
}

#[state]
struct Overlay;

#[state]
impl Overlay {}

fn place(world: &mut World, name: &str, at: Vec3, body: Option<BodyType>) -> Result<Entity> {
    let entity = world.build_entity().name(name).position(at).spawn()?;
    if let Some(body_type) = body {
        world.add(entity, Rigidbody { body_type, ..Default::default() })?;
    }
    Ok(entity)
}

fn furnish(world: &mut World) -> Result {
    let scene = world.create_scene("yard");
    world.set_active_scene(scene)?;
    let floor = place(world, "Floor", Vec3::NEG_Y * 0.5, None)?;
    world.add(floor, BoxCollider { size: Vec3::new(30.0, 1.0, 30.0), ..Default::default() })?;
    for level in 0..3 {
        let at = Vec3::new(0.1 * level as f32, 0.5 + 1.02 * level as f32, 0.0);
        let block = place(world, "Block", at, Some(BodyType::Dynamic))?;
        world.add(block, BoxCollider::default())?;
        world.add(block, Feeler::default())?;
    }
    let lift = place(world, "Lift", Vec3::new(5.0, 0.5, 0.0), Some(BodyType::Kinematic))?;
    world.add(lift, BoxCollider { size: Vec3::new(3.0, 1.0, 3.0), ..Default::default() })?;
    let walker = place(world, "Walker", Vec3::new(5.0, 1.96, 0.0), None)?;
    world.add(walker, CharacterController::default())?;
    world.add(walker, Feeler::default())?;
    world.add(walker, Walker).map(drop)
}

fn named(world: &World, name: &str) -> Entity {
    world.entities().find(|&it| world.name(it) == Some(name)).unwrap()
}

/// After the frame's fixed steps, so that each edit is still waiting when the game is saved.
pub fn meddle(world: &mut World, dt: f32) -> Result {
    world.transform_mut(named(world, "Lift")).unwrap().local_position.z += dt;
    match world.time().frame_count() {
        3 => {
            let ball = place(world, "Ball", Vec3::new(-2.0, 1.4, 0.1), Some(BodyType::Dynamic))?;
            world.add(ball, SphereCollider { restitution: 0.6, ..Default::default() })?;
            world.set_velocity(ball, Vec3::X * 15.0)?;
        }
        6 => world.add_force(named(world, "Block"), Vec3::Z * 90.0)?,
        9 => world.get_mut::<BoxCollider>(named(world, "Block")).unwrap().size.x = 1.3,
        11 => world.push_state(Overlay),
        13 => world.pop_state(),
        15 => world.set_active(named(world, "Ball"), false)?,
        17 => world.destroy(named(world, "Block")),
        _ => {}
    }
    Ok(())
}

pub fn yard() -> AppBuilder {
    App::builder().strict().setup(furnish)
}

#[test]
fn bodies_characters_contacts_and_waiting_edits_continue_exactly() {
    let app = continues_exactly(|| yard().system(Phase::PreRender, meddle), 22);
    let world = app.world();
    let walker = named(world, "Walker");
    assert!(world.is_grounded(walker) && world.world_position(walker).unwrap().z > 0.2);
    assert!(
        world.query::<Feeler>().any(|(_, it)| it.exits > 0 && it.stays > 0 && it.impulse > 0.0)
    );
}

#[test]
fn so_do_listeners_that_have_gone_since_the_last_fixed_step() {
    fn discard(world: &mut World, _: f32) {
        match world.time().frame_count() {
            2 => world.destroy(named(world, "Block")),
            4 => _ = world.remove::<Feeler>(named(world, "Block")),
            _ => {}
        }
    }
    let app = continues_exactly(|| yard().system(Phase::Update, discard), 6);
    assert_eq!(app.world().query::<Feeler>().count(), 2);
}

#[test]
fn taking_snapshots_does_not_change_the_simulation() {
    let ends = [0.0, 9.0].map(|kept| {
        let mut app = yard().system(Phase::PreRender, meddle).keep_history(kept).build().unwrap();
        run(&mut app, 30);
        app.state_hash().unwrap()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn bodies_fall_asleep_alike_after_a_load() {
    let mut app = yard().build().unwrap();
    let walker = named(app.world(), "Walker");
    app.world_mut().destroy(walker);
    let mut other = yard().build().unwrap();
    run(&mut other, 1);
    for _ in 0..6 {
        other.load_from_bytes(&app.save_to_bytes().unwrap(), Default::default()).unwrap();
        run(&mut app, 25);
        run(&mut other, 25);
        assert_eq!(other.state_hash().unwrap(), app.state_hash().unwrap());
    }
    assert!(other.world().is_sleeping(named(other.world(), "Block")));
}

#[test]
fn another_version_of_the_simulation_is_rebuilt_with_its_motion_and_paired_contacts() {
    let mut app = yard().system(Phase::PreRender, meddle).build().unwrap();
    run(&mut app, 5);
    let bytes = edited(&app.save_to_bytes().unwrap(), ", rapier 0.", ", rapier 9.");
    let mut other = yard().build().unwrap();
    let report = other.load_from_bytes(&bytes, Default::default()).unwrap();
    assert_eq!(Vec::from_iter(report.changes.iter().map(|it| it.kind)), [ChangeKind::Rebuilt]);
    let ball = named(app.world(), "Ball");
    assert!(app.world().velocity(ball).x > 1.0);
    assert_eq!(other.world().velocity(ball), app.world().velocity(ball));

    run(&mut other, 1);
    let feeler = other.world().get::<Feeler>(named(other.world(), "Walker")).unwrap();
    assert_eq!((feeler.enters, feeler.exits), (2, 1));
}
