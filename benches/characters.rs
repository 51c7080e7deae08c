//! Characters that walk, beside rapier's own controller walking the same level.

use std::time::Duration;

use ignifx::mesh::Vertex;
use ignifx::prelude::*;
use ignifx_benches::{report, time};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{
    Capsule, ColliderBuilder, Cuboid, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle,
};

const DT: f32 = 1.0 / 60.0;
const COUNT: usize = 500;
const FRAMES: u32 = 240;
const TARGET: f64 = 2.0;

/// The middle of the yard that each character has to itself.
fn yard(index: usize) -> Vec3 {
    Vec3::new((index % 25) as f32 - 12.0, 0.0, (index / 25) as f32 - 10.0) * 8.0
}

/// Each character goes back and forth: up its stairs and along its wall, and down again.
fn velocity(frame: u32) -> Vec3 {
    let way = if frame % 120 < 60 { 1.0 } else { -1.0 };
    Vec3::new(3.0 * way, -2.0, 1.0 * way)
}

/// Boxes, as centre and size.
fn level(is_flat: bool) -> Vec<(Vec3, Vec3)> {
    let floor = |at: Vec3| (at - Vec3::Y * 0.5, Vec3::new(8.0, 1.0, 8.0));
    let mut boxes: Vec<_> = (0..COUNT).map(yard).map(floor).collect();
    for at in (0..COUNT).map(yard).filter(|_| !is_flat) {
        for step in [1.0, 2.0, 3.0] {
            let (x, height) = (0.5 + 0.5 * step, 0.2 * step);
            boxes.push((at + Vec3::new(x + 1.0, height / 2.0, 0.0), Vec3::new(2.0, height, 4.0)));
        }
        boxes.push((at + Vec3::new(0.0, 1.5, 1.5), Vec3::new(7.0, 3.0, 1.0)));
    }
    boxes
}

fn triangles(boxes: &[(Vec3, Vec3)]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (mut vertices, mut triangles) = (vec![], vec![]);
    for &(center, size) in boxes {
        let (corners, faces) = Cuboid::new(size / 2.0).to_trimesh();
        triangles.extend(faces.iter().map(|face| face.map(|it| it + vertices.len() as u32)));
        vertices.extend(corners.iter().map(|&it| center + it));
    }
    (vertices, triangles)
}

#[script]
struct Walker {
    frame: u32,
}

#[script]
impl Walker {
    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        self.frame += 1;
        cx.move_character(velocity(self.frame - 1) * dt).map(drop)
    }
}

fn game(boxes: &[(Vec3, Vec3)], is_mesh: bool) -> Result<App> {
    let mut app = App::builder().strict().build()?;
    let world = app.world_mut();
    let level = world.spawn("Level");
    if is_mesh {
        let (corners, triangles) = triangles(boxes);
        let vertices = corners.into_iter().map(|it| Vertex::new(it, Vec3::Y, Vec2::ZERO)).collect();
        let mesh = world.assets().add(Mesh::new(vertices, triangles)?);
        world.add(level, MeshCollider { mesh, ..Default::default() })?;
    }
    for &(center, size) in boxes.iter().filter(|_| !is_mesh) {
        let block = world.build_entity().position(center).spawn()?;
        world.add(block, BoxCollider { size, ..Default::default() })?;
    }
    for index in 0..COUNT {
        let hero = world.build_entity().position(yard(index) + Vec3::Y * 0.95).spawn()?;
        world.add(hero, CharacterController::default())?;
        world.add(hero, Walker::default())?;
    }
    Ok(app)
}

fn bare(boxes: &[(Vec3, Vec3)], is_mesh: bool) -> (PhysicsWorld, Vec<RigidBodyHandle>) {
    let mut world = PhysicsWorld::new();
    if is_mesh {
        let (vertices, triangles) = triangles(boxes);
        let mesh = ColliderBuilder::trimesh(vertices, triangles).expect("it has triangles");
        world.insert_collider(mesh, None);
    }
    for &(center, size) in boxes.iter().filter(|_| !is_mesh) {
        let [x, y, z] = (size / 2.0).into();
        world.insert_collider(ColliderBuilder::cuboid(x, y, z).translation(center), None);
    }
    let mut add = |at: Vec3| {
        let body = RigidBodyBuilder::kinematic_position_based().translation(at + Vec3::Y * 0.95);
        world.insert(body, ColliderBuilder::capsule_y(0.5, 0.4)).0
    };
    let characters = (0..COUNT).map(yard).map(&mut add).collect();
    world.step();
    (world, characters)
}

fn bare_frame(world: &mut PhysicsWorld, characters: &[RigidBodyHandle], frame: u32) {
    let max_height = CharacterLength::Absolute(0.3);
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(0.05),
        autostep: Some(CharacterAutostep {
            max_height,
            min_width: CharacterLength::Absolute(0.2),
            ..Default::default()
        }),
        snap_to_ground: Some(max_height),
        ..Default::default()
    };
    let (shape, wanted) = (Capsule::new_y(0.5, 0.4), velocity(frame) * DT);
    for &body in characters {
        let queries = world.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(body));
        let pose = *world.bodies[body].position();
        let made = controller.move_shape(DT, &queries, &shape, &pose, wanted, |_| {});
        world.bodies[body].set_next_kinematic_translation(pose.translation + made.translation);
    }
    world.step();
}

/// Every play is the same, so each frame is judged by its fastest. The first builds the level.
fn play(label: &str, is_flat: bool, is_mesh: bool) -> Result {
    let (boxes, mut best) = (level(is_flat), [[Duration::MAX; 2]; FRAMES as usize]);
    for _ in 0..4 {
        let (mut app, (mut rapier, characters)) = (game(&boxes, is_mesh)?, bare(&boxes, is_mesh));
        for (frame, [ours, theirs]) in (0..).zip(&mut best) {
            *ours = time(|| app.step(DT).expect("nothing fails")).min(*ours);
            *theirs = time(|| bare_frame(&mut rapier, &characters, frame)).min(*theirs);
        }
    }
    let mean = |side: usize| best[1..].iter().map(|it| it[side]).sum::<Duration>() / (FRAMES - 1);
    report(&format!("{COUNT} characters {label} / rapier's controller"), TARGET, mean(0), mean(1));
    Ok(())
}

fn main() -> Result {
    play("on a floor of boxes", true, false)?;
    play("on stairs of boxes, by a wall", false, false)?;
    play("on the same as one mesh", false, true)
}
