//! The simulation shares what has not changed too, and shrinks after a peak.

use allocation_counter::measure;
use ignifx::prelude::*;
use ignifx_tests::run;

use crate::{bytes_per_frame, hashes, loaded, rewinds_exactly};

#[script]
struct Feeler {
    enters: u32,
    exits: u32,
}

#[script]
impl Feeler {
    fn on_collision_enter(&mut self) {
        self.enters += 1;
    }

    fn on_collision_exit(&mut self) {
        self.exits += 1;
    }

    fn on_trigger_enter(&mut self) {
        self.enters += 1;
    }

    fn on_trigger_exit(&mut self) {
        self.exits += 1;
    }
}

fn block(world: &mut World, at: Vec3, body: Option<BodyType>) -> Result<Entity> {
    let entity = world.build_entity().position(at).spawn()?;
    world.add(entity, BoxCollider::default())?;
    if let Some(body_type) = body {
        world.add(entity, Rigidbody { body_type, ..Default::default() })?;
    }
    Ok(entity)
}

/// Walls in a row, with a stack of two crates in a trigger on the first, and a lift.
fn yard(walls: usize) -> AppBuilder {
    App::builder().strict().setup(move |world| {
        for wall in 0..walls {
            block(world, Vec3::X * 2.0 * wall as f32, None)?;
        }
        for height in [1.0, 2.0] {
            let cargo = block(world, Vec3::Y * height, Some(BodyType::Dynamic))?;
            world.add(cargo, Feeler::default())?;
        }
        let zone = world.build_entity().position(Vec3::Y * 1.5).spawn()?;
        world.add(zone, SphereCollider { is_trigger: true, ..Default::default() })?;
        let lift = block(world, Vec3::Z * 5.0, Some(BodyType::Kinematic))?;
        world.tween(tween!(Transform.local_position.y => 3.0, 2.0).forever().yoyo().on(lift))?;
        block(world, Vec3::new(0.0, 1.0, 5.0), Some(BodyType::Dynamic)).map(drop)
    })
}

fn hail(world: &mut World, _: f32) -> Result {
    let at = Vec3::new(world.random().value() * 20.0, 1.2, 0.3);
    let stone = block(world, at, Some(BodyType::Dynamic))?;
    world.destroy_in(stone, world.random().value() * 0.3);
    Ok(())
}

#[test]
fn walls_and_sleeping_bodies_take_no_room_while_others_move() {
    let [few, many] = [10, 1_000].map(|walls| {
        let mut app = yard(walls).build().unwrap();
        run(&mut app, 100);
        app.world_mut().keep_history(10.0);
        run(&mut app, 2);
        bytes_per_frame(&mut app, 40)
    });
    assert!(many < few + 4_000, "{many} bytes a frame, against {few}");
}

#[test]
fn a_simulation_rewinds_bit_for_bit() {
    let mut app = yard(66).keep_history(10.0).system(Phase::PreUpdate, hail).build().unwrap();
    // The frames then lie on both sides of one that is kept whole.
    run(&mut app, 240);
    rewinds_exactly(&mut app, 24, 17);
}

/// Has 600 bodies come and go.
fn peak(app: &mut App) {
    for at in 0..600 {
        let at = Vec3::new(at as f32 * 2.0, 0.0, -9.0);
        let body = block(app.world_mut(), at, Some(BodyType::Dynamic)).unwrap();
        app.world_mut().destroy_in(body, 0.02);
    }
    run(app, 2);
}

#[test]
fn a_peak_leaves_no_slots_and_disturbs_no_touch() {
    // While the crates are still awake, and once they are asleep.
    for frames in [10, 200] {
        let [mut app, mut calm] = [(); 2].map(|()| yard(3).build().unwrap());
        run(&mut app, frames);
        peak(&mut app);
        let mut other = loaded(yard(3), &app.save_to_bytes().unwrap());
        assert_eq!(hashes(&mut app, 5), hashes(&mut other, 5));
        let lowest = |app: &App| {
            let heights = app.world().query::<Feeler>().map(|it| app.world().world_position(it.0));
            heights.map(|it| it.unwrap().y).fold(f32::MAX, f32::min)
        };
        assert!(lowest(&app) > 0.99, "a crate has sunk to {}", lowest(&app));
        run(&mut app, 150);
        run(&mut calm, frames + 157);

        let [(size, crates), (calm_size, calm_crates)] = [app, calm].map(|mut app| {
            let mut snapshot = None;
            let size = measure(|| snapshot = app.snapshot().ok()).bytes_current;
            let world = app.world();
            let crates = world.query::<Feeler>().map(|(entity, it)| {
                let height = (world.world_position(entity).unwrap().y * 50.0).round();
                (it.enters, it.exits, world.is_sleeping(entity), height)
            });
            (size, Vec::from_iter(crates))
        });
        assert!(size < calm_size * 5 / 4, "{size} bytes, against {calm_size}");
        assert_eq!(crates, calm_crates);
    }
}
