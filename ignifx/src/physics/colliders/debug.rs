//! Drawing colliders and joints as debug lines.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, Shape};

use super::dispatcher::{is_surface, triangles_near};
use super::outline::PhysicsDebug;
use super::outline::{ColliderRole, edges, find};
use super::solids::Solid;
use crate::schema::Color;
use crate::{AppBuilder, AsEntity, Entity, Phase, World};

/// After the frame's last sync, and before the renderer.
const DRAW_ORDER: i32 = 895;
/// Of a larger mesh, about this many triangles are drawn: those nearest to the camera.
const MAX_TRIANGLES: usize = 10_000;
/// The share of the way to the camera by which a line is moved, to show on the surface that it lies in.
const LIFT: f32 = 0.002;

pub(super) fn install(app: AppBuilder) -> AppBuilder {
    app.system(Phase::PreRender.order(DRAW_ORDER).in_edit_mode(), draw_all)
}

fn draw_all(world: &mut World, _: f32) {
    if world.is_headless() {
        return;
    }
    if world.resource::<PhysicsDebug>().draw_colliders {
        find(world, None).iter().for_each(|(solid, role)| draw(world, solid, color_of(*role)));
        draw_joints(world, None, Color::rgb(1.0, 0.2, 0.2));
    }
    for (entity, color) in std::mem::take(&mut world.shapes_mut().highlights) {
        find(world, Some(entity)).iter().for_each(|(solid, _)| draw(world, solid, color));
        draw_joints(world, Some(entity), color);
    }
}

fn draw_joints(world: &World, only: Option<Entity>, color: Color) {
    let joints = world.joint_outlines().into_iter();
    let lines =
        joints.filter(|it| only.is_none_or(|only| it.entity == only)).flat_map(|it| it.lines);
    lines.for_each(|[from, to]| world.draw_line(from, to, color));
}

fn color_of(role: ColliderRole) -> Color {
    let [r, g, b] = match role {
        ColliderRole::Static => [0.3, 0.9, 0.3],
        ColliderRole::Kinematic => [0.2, 0.8, 1.0],
        ColliderRole::Dynamic => [1.0, 0.5, 0.1],
        ColliderRole::Sleeping => [0.6, 0.6, 0.7],
        ColliderRole::Trigger => [1.0, 0.9, 0.1],
        ColliderRole::Character => [1.0, 0.3, 0.9],
    };
    Color::from_array([r, g, b, 1.0])
}

fn draw(world: &World, solid: &Solid, color: Color) {
    let eye = world.world_position(world.main_camera()).unwrap_or_default();
    let (shape, owner, mut pose) = (&*solid.shape, solid.ids.owner, solid.pose);
    if let (true, Ok(now), Ok(drawn)) =
        (world.is_gliding(owner), world.pose(owner), world.drawn_pose(owner))
    {
        let [now, drawn] = [now, drawn].map(|it| Pose::from_parts(it.position(), it.rotation()));
        pose = drawn * now.inv_mul(&pose);
    }
    for line in edges(shape, &drawn_part(shape, pose.inverse_transform_point(eye))) {
        let [from, to] = line.map(|end| (pose * end).lerp(eye, LIFT));
        world.draw_line(from, to, color);
    }
}

/// The bounds of the shape, or a cube around `eye` that holds enough of it.
fn drawn_part(shape: &dyn Shape, eye: Vec3) -> Aabb {
    let whole = shape.compute_local_aabb();
    let is_small = shape.as_trimesh().is_some_and(|it| it.num_triangles() <= MAX_TRIANGLES);
    if !is_surface(shape) || is_small || !eye.is_finite() {
        return whole;
    }
    let (center, mut reach) =
        (eye.clamp(whole.mins, whole.maxs), whole.extents().max_element() / 256.0);
    loop {
        let (part, mut count) = (Aabb::from_half_extents(center, Vec3::splat(reach)), 0);
        triangles_near(shape, &part, |_, _| count += 1);
        if count > MAX_TRIANGLES || part.contains(&whole) {
            return part;
        }
        reach *= 1.4;
    }
}

impl World {
    /// Draws the [outlines of an entity's colliders](Self::collider_outlines_of), and of its joints,
    /// for one frame, as [`draw_line`](Self::draw_line) does.
    pub fn draw_colliders_of(&mut self, entity: impl AsEntity, color: Color) {
        if !self.is_headless() {
            let entity = entity.resolve(self);
            self.shapes_mut().highlights.push((entity, color));
        }
    }
}
