//! The outlines of what is simulated.

use std::f32::consts::TAU;

use glam::Vec3;
use rapier3d::parry::shape::TypedShape;
use rapier3d::prelude::{Aabb, RigidBody, Shape};

use super::dispatcher::triangles_near;
use super::solids::Solid;
use crate::physics::BodyType;
use crate::physics::bodies::body_component;
use crate::physics::preview::with_preview;
use crate::physics::simulation::{Simulation, sort_dedup};
use crate::{AsEntity, ComponentId, Entity, World, resource};

/// How many lines make a circle.
const SIDES: u8 = 32;

/// What is drawn of the simulation, as a resource. It is no part of the game, so no save holds it.
///
/// ```
/// use ignifx::physics::PhysicsDebug;
/// use ignifx::prelude::*;
///
/// let game = App::builder().resource(PhysicsDebug { draw_colliders: true, ..Default::default() });
/// ```
#[resource(survives_restore)]
#[derive(Clone, Copy, Debug)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct PhysicsDebug {
    /// Whether every collider is drawn as debug lines, in the colour of its [`ColliderRole`], and
    /// every joint in red. That takes the `window` feature.
    pub draw_colliders: bool,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

/// The part that a collider plays in the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColliderRole {
    /// It has no body, or a static one.
    Static,
    /// It is part of a kinematic body.
    Kinematic,
    /// It is part of a dynamic body that is awake.
    Dynamic,
    /// It is part of a dynamic body that is asleep.
    Sleeping,
    /// It is a trigger, whatever its body.
    Trigger,
    /// It is the capsule of a `CharacterController`.
    Character,
}

/// The edges of one collider, as the simulation has it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderOutline {
    /// The collider, or the character's controller.
    pub collider: ComponentId,
    /// The entity that it is on.
    pub entity: Entity,
    /// The part that it plays.
    pub role: ColliderRole,
    /// The two ends of each line, in the world.
    pub lines: Vec<[Vec3; 2]>,
}

/// The colliders of the running state, or else those on one entity and in its body. Like any query,
/// it leaves the simulation as it is.
pub(super) fn find(world: &mut World, only: Option<Entity>) -> Vec<(Solid, ColliderRole)> {
    let found = with_preview(world, |simulation, preview, world| {
        let mut entities = Vec::new();
        match only {
            Some(entity) => entities.extend(world.descendants(entity).chain([entity])),
            None => {
                let changed = preview.solids(|_| true).map(|it| it.ids.entity);
                entities.extend(simulation.members.keys().copied().chain(changed));
                entities.retain(|&it| {
                    world.state_depth_of(it).is_none_or(|it| it >= world.state_depth())
                });
            }
        }
        sort_dedup(&mut entities);
        let solids = entities.into_iter().flat_map(|entity| simulation.solids(world, entity));
        let is_wanted =
            |it: &Solid| only.is_none_or(|one| [it.ids.entity, it.ids.owner].contains(&one));
        let with_role = |solid: Solid| {
            let role = role_of(simulation, world, &solid);
            (solid, role)
        };
        solids.filter(is_wanted).map(with_role).collect()
    });
    found.unwrap_or_default()
}

fn role_of(simulation: &Simulation, world: &World, solid: &Solid) -> ColliderRole {
    let body = body_component(world, solid.ids.owner).filter(|it| world.is_live(it.0));
    let is_asleep = || simulation.body(solid.ids.owner).is_some_and(RigidBody::is_sleeping);
    match body.map(|(component, settings, _)| (component, settings.body_type)) {
        _ if solid.is_trigger => ColliderRole::Trigger,
        Some((component, _)) if component == solid.ids.collider => ColliderRole::Character,
        Some((_, BodyType::Kinematic)) => ColliderRole::Kinematic,
        Some((_, BodyType::Dynamic)) if is_asleep() => ColliderRole::Sleeping,
        Some((_, BodyType::Dynamic)) => ColliderRole::Dynamic,
        _ => ColliderRole::Static,
    }
}

fn outline((Solid { ids, shape, pose, .. }, role): (Solid, ColliderRole)) -> ColliderOutline {
    let mut lines = edges(&*shape, &shape.compute_local_aabb());
    lines.as_flattened_mut().iter_mut().for_each(|end| *end = pose * *end);
    ColliderOutline { collider: ids.collider, entity: ids.entity, role, lines }
}

/// In the shape's own space. Of a mesh or a heightfield, only those of triangles near `within`.
pub(super) fn edges(shape: &dyn Shape, within: &Aabb) -> Vec<[Vec3; 2]> {
    let mut lines = Vec::new();
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            let corners = cuboid.local_aabb().vertices();
            lines.extend(Aabb::EDGES_VERTEX_IDS.map(|(a, b)| [corners[a], corners[b]]));
        }
        TypedShape::Ball(ball) => {
            for axis in 0..3 {
                let [a, b] = [axis, (axis + 1) % 3].map(|it| Vec3::AXES[it] * ball.radius);
                lines.extend(arc(Vec3::ZERO, a, b, SIDES));
            }
        }
        TypedShape::Cylinder(it) => _ = tube(Vec3::Y * it.half_height, it.radius, &mut lines),
        TypedShape::Capsule(capsule) => {
            let (end, radius) = (capsule.segment.b, capsule.radius);
            for across in tube(end, radius, &mut lines) {
                for end in [end, -end] {
                    lines.extend(arc(end, across, end.normalize() * radius, SIDES / 2));
                }
            }
        }
        TypedShape::ConvexPolyhedron(hull) => {
            let ends = |&edge: &u32| hull.edges()[edge as usize].vertices;
            let point = |corner: u32| hull.points()[corner as usize];
            lines.extend(hull.edges_adj_to_face().iter().map(|it| ends(it).map(point)));
        }
        _ => triangles_near(shape, within, |_, it| {
            lines.extend([[it.a, it.b], [it.b, it.c], [it.c, it.a]]);
        }),
    }
    // Two faces share each edge.
    let bits = |point: &Vec3| (*point + 0.0).to_array().map(f32::to_bits);
    lines.iter_mut().for_each(|line| line.sort_unstable_by_key(bits));
    lines.sort_unstable_by_key(|line| line.each_ref().map(bits));
    lines.dedup();
    lines
}

/// Part of a circle, which starts at `center + from` and turns towards `center + towards`.
fn arc(center: Vec3, from: Vec3, towards: Vec3, sides: u8) -> impl Iterator<Item = [Vec3; 2]> {
    let point = move |side: u8| {
        let (sin, cos) = (f32::from(side) / f32::from(SIDES) * TAU).sin_cos();
        center + from * cos + towards * sin
    };
    (0..sides).map(move |side| [point(side), point(side + 1)])
}

/// Adds rings at `end` and opposite it, and four lines between them. Gives two radii at right angles.
fn tube(end: Vec3, radius: f32, lines: &mut Vec<[Vec3; 2]>) -> [Vec3; 2] {
    let [a, b] = <[Vec3; 2]>::from(end.normalize().any_orthonormal_pair()).map(|it| it * radius);
    lines.extend(arc(end, a, b, SIDES).chain(arc(-end, a, b, SIDES)));
    lines.extend([a, b, -a, -b].map(|side| [side + end, side - end]));
    [a, b]
}

impl World {
    /// The outline of each collider that takes part in the running state, as queries see it. One that
    /// is disabled or was refused has none. It works headless, and in edit mode.
    ///
    /// ```
    /// use ignifx::prelude::*;
    ///
    /// let mut app = App::headless();
    /// let world = app.world_mut();
    /// let wall = world.spawn("Wall");
    /// world.add(wall, BoxCollider::default())?;
    /// assert_eq!(world.collider_outlines()[0].lines.len(), 12);
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    pub fn collider_outlines(&mut self) -> Vec<ColliderOutline> {
        find(self, None).into_iter().map(outline).collect()
    }

    /// The [outlines](Self::collider_outlines) of the entity's colliders, and of all those of its body.
    pub fn collider_outlines_of(&mut self, entity: impl AsEntity) -> Vec<ColliderOutline> {
        let entity = entity.resolve(self);
        find(self, Some(entity)).into_iter().map(outline).collect()
    }
}
