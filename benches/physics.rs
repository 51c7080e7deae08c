//! A whole frame with physics, beside bare rapier stepping the same scene.

use std::time::{Duration, Instant};

use ignifx::prelude::*;
use ignifx_benches::{ratio, report};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

const DT: f32 = 1.0 / 60.0;
const FLOOR: Vec3 = Vec3::new(400.0, 1.0, 400.0);
const TARGET: f64 = 1.15;

#[script]
struct Thud {
    count: u32,
}

#[script]
impl Thud {
    fn on_collision_enter(&mut self) {
        self.count += 1;
    }
}

/// Where `count` unit cubes start: `layers` deep, `spacing` apart, and staggered so that they topple.
fn cubes(count: usize, layers: usize, spacing: f32, height: f32) -> Vec<Vec3> {
    let side = (count / layers).isqrt() + 1;
    let place = |index: usize| {
        let (layer, cell) = ((index % layers) as f32, index / layers);
        let grid = Vec3::new((cell % side) as f32, layer, (cell / side) as f32);
        let middle = Vec3::new(1.0, 0.0, 1.0) * side as f32 / 2.0;
        (grid - middle) * spacing + Vec3::new(0.3 * layer, height, 0.2 * layer)
    };
    (0..count).map(place).collect()
}

fn game(cubes: &[Vec3], listening: bool) -> Result<App> {
    let mut app = App::builder().strict().build()?;
    let world = app.world_mut();
    let floor = world.build_entity().position(Vec3::Y * -0.5).spawn()?;
    world.add(floor, BoxCollider { size: FLOOR, ..Default::default() })?;
    for &position in cubes {
        let cube = world.build_entity().position(position).spawn()?;
        world.add(cube, Rigidbody::default())?;
        world.add(cube, BoxCollider::default())?;
        if listening {
            world.add(cube, Thud::default())?;
        }
    }
    Ok(app)
}

fn bare(cubes: &[Vec3]) -> PhysicsWorld {
    let (mut world, half) = (PhysicsWorld::new(), FLOOR / 2.0);
    let floor = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(Vec3::Y * -0.5);
    world.insert_collider(floor, None);
    for &position in cubes {
        let body = RigidBodyBuilder::dynamic().translation(position);
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    world
}

/// Plays the scene several times, and gives the mean frame of each side after the first frame, which
/// builds the scene. Every play is the same, so each frame is judged by its fastest.
fn play(label: &str, cubes: &[Vec3], listening: bool, frames: u32) -> Result {
    let mut best = vec![[Duration::MAX; 2]; frames as usize];
    for _ in 0..6 {
        let (mut app, mut rapier) = (game(cubes, listening)?, bare(cubes));
        app.step(DT)?;
        rapier.step();
        for [ours, theirs] in &mut best {
            let start = Instant::now();
            app.step(DT)?;
            let between = Instant::now();
            rapier.step();
            (*ours, *theirs) = ((between - start).min(*ours), between.elapsed().min(*theirs));
        }
    }
    let mean = |side: usize| best.iter().map(|frame| frame[side]).sum::<Duration>() / frames;
    report(label, TARGET, mean(0), mean(1));
    Ok(())
}

/// Sleeping bodies should add nothing to what a frame with a single one costs beyond rapier.
fn asleep(count: usize) -> Result {
    let settled = |count| -> Result<_> {
        let cubes = cubes(count, 1, 1.5, 0.5);
        let (mut app, mut rapier) = (game(&cubes, true)?, bare(&cubes));
        for _ in 0..180 {
            app.step(DT)?;
            rapier.step();
        }
        let world = app.world();
        assert!(world.query::<Rigidbody>().all(|(cube, _)| world.is_sleeping(cube)));
        assert_eq!(rapier.islands.num_active_bodies(), 0);
        Ok((app, rapier))
    };
    let ((mut many, mut many_bare), (mut one, mut one_bare)) = (settled(count)?, settled(1)?);
    let frames = |app: &mut App, rapier: &mut PhysicsWorld| {
        for _ in 0..100 {
            app.step(DT).expect("nothing fails");
            rapier.step();
        }
    };
    ratio(
        &format!("{count} asleep here and 1 in bare rapier / the other way round, 100 frames"),
        1.05,
        || frames(&mut many, &mut one_bare),
        || frames(&mut one, &mut many_bare),
    );
    Ok(())
}

fn main() -> Result {
    let pile = cubes(2000, 8, 1.2, 1.0);
    play("2,000 cubes piling up / bare rapier", &pile, false, 120)?;
    play("the same, each with on_collision_enter / bare rapier", &pile, true, 120)?;
    play("2,000 cubes in free fall / bare rapier", &cubes(2000, 8, 2.0, 100.0), false, 120)?;
    asleep(2000)?;
    asleep(20_000)
}
