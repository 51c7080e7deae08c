//! Ray, shape and overlap queries.

mod filter;
mod scope;
mod volume;

use std::cmp::Ordering;

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::{QueryDispatcher, ShapeCastOptions};
use rapier3d::prelude::{Ray, RayCast, RayIntersection};
use smallvec::SmallVec;

pub use self::filter::Filter;
use self::scope::search;
pub use self::volume::Volume;
use super::colliders::dispatcher::Dispatcher;
use super::colliders::rays;
use super::limits::{self, SIGNED};
use super::simulation::sort_dedup;
use super::space::ColliderIds;
use crate::{Code, ComponentId, Ctx, Entity, Result, World};

/// Where a ray or a cast shape meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity of the collider's body, or the collider's own if it has none.
    pub entity: Entity,
    /// The collider.
    pub collider: ComponentId,
    /// The point on its surface.
    pub point: Vec3,
    /// The direction in which its surface faces there.
    pub normal: Vec3,
    /// How far the ray or shape went; 0 if it began inside.
    pub distance: f32,
}

/// The nearest of each space, and of what has changed.
type Hits = SmallVec<[Hit; 2]>;

impl Hit {
    fn on(ids: ColliderIds, point: Vec3, normal: Vec3, distance: f32) -> Self {
        Self { entity: ids.owner, collider: ids.collider, point, normal, distance }
    }

    fn of_ray(ids: ColliderIds, ray: &Ray, hit: RayIntersection) -> Self {
        let (distance, normal) = (hit.time_of_impact, hit.normal.normalize_or(-ray.dir));
        Self::on(ids, ray.point_at(distance), normal, distance)
    }

    fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then(self.collider.cmp(&other.collider))
    }
}

/// The ray with a unit direction, and how far it goes; none if it has no direction.
fn unit_ray(origin: Vec3, direction: Vec3, max_distance: f32) -> Result<Option<(Ray, f32)>> {
    let code = Code::BAD_QUERY;
    limits::vector(code, "the origin", origin, SIGNED)?;
    limits::vector(code, "the direction", direction, SIGNED)?;
    limits::number(code, "the distance", max_distance, 0.0..=f32::INFINITY)?;
    Ok(direction.try_normalize().map(|it| (Ray::new(origin, it), max_distance.min(1e10))))
}

/// Physics queries. They see colliders as they are now, even those added or moved since the last
/// step, which is why they take `&mut self`. They never affect the game.
///
/// Each fails with IGX-2606 for a number that is NaN, a negative distance or a shape with no size.
/// A direction need not be of unit length, and a zero one hits nothing.
impl World {
    /// The first collider along a ray.
    ///
    /// ```
    /// use ignifx::prelude::*;
    ///
    /// let mut app = App::headless();
    /// let world = app.world_mut();
    /// let target = world.build_entity().position(Vec3::Z * 5.0).spawn()?;
    /// world.add(target, BoxCollider::default())?;
    /// let hit = world.raycast(Vec3::ZERO, Vec3::Z, 100.0, Filter::default())?;
    /// assert_eq!(hit.map(|it| (it.entity, it.distance)), Some((target, 4.5)));
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    ///
    /// # Errors
    /// IGX-2606 for a NaN or a negative distance.
    pub fn raycast(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: impl Into<Filter>,
    ) -> Result<Option<Hit>> {
        let Some((ray, reach)) = unit_ray(origin, direction, max_distance)? else {
            return Ok(None);
        };
        Ok(search(self, filter.into(), |scope| {
            let mut hits = Hits::from_iter(scope.changed_along(ray, reach).min_by(Hit::order));
            scope.synced(|space, queries| {
                let found = rays::first_hit(&queries, &ray, reach);
                hits.extend(
                    found.and_then(|it| Some(Hit::of_ray(space.link(it.0)?.ids, &ray, it.1))),
                );
            });
            hits.into_iter().min_by(Hit::order)
        }))
    }

    /// Every collider along a ray, nearest first.
    ///
    /// # Errors
    /// IGX-2606 for a NaN or a negative distance.
    pub fn raycast_all(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: impl Into<Filter>,
    ) -> Result<Vec<Hit>> {
        let Some((ray, reach)) = unit_ray(origin, direction, max_distance)? else {
            return Ok(vec![]);
        };
        let mut hits = search(self, filter.into(), |scope| {
            let mut hits = Vec::from_iter(scope.changed_along(ray, reach));
            scope.synced(|space, queries| {
                let found = rays::all_hits(&queries, &ray, reach);
                hits.extend(
                    found.filter_map(|it| Some(Hit::of_ray(space.link(it.0)?.ids, &ray, it.1))),
                );
            });
            hits
        });
        hits.sort_by(Hit::order);
        Ok(hits)
    }

    /// The first collider that `volume` meets as it moves along `direction`.
    ///
    /// # Errors
    /// IGX-2606 for a NaN, a negative distance or a volume with no size.
    pub fn shape_cast(
        &mut self,
        volume: Volume,
        direction: Vec3,
        max_distance: f32,
        filter: impl Into<Filter>,
    ) -> Result<Option<Hit>> {
        let (shape, pose) = volume.build()?;
        let Some((ray, reach)) = unit_ray(volume.center, direction, max_distance)? else {
            return Ok(None);
        };
        let options = ShapeCastOptions::with_max_time_of_impact(reach);
        let hit = |ids, point, normal: Vec3, distance| {
            Hit::on(ids, point, normal.normalize_or(-ray.dir), distance)
        };
        let bounds = shape.compute_aabb(&pose);
        let is_on_the_way = |it: &Aabb| {
            let grown =
                Aabb::from_half_extents(it.center(), it.half_extents() + bounds.half_extents());
            grown.intersects_local_ray(&Ray::new(bounds.center(), ray.dir), reach)
        };
        Ok(search(self, filter.into(), |scope| {
            let changed = scope.changed(is_on_the_way).filter_map(|it| {
                let (start, way) = (it.pose.inv_mul(&pose), it.pose.rotation.inverse() * ray.dir);
                let found =
                    Dispatcher.cast_shapes(&start, way, &*it.shape, &*shape, options).ok()??;
                let (point, normal) = (it.pose * found.witness1, it.pose.rotation * found.normal1);
                Some(hit(it.ids, point, normal, found.time_of_impact))
            });
            let mut hits = Hits::from_iter(changed.min_by(Hit::order));
            scope.synced(|space, queries| {
                let found = queries.cast_shape(&pose, ray.dir, &*shape, options);
                hits.extend(found.and_then(|(handle, it)| {
                    Some(hit(space.link(handle)?.ids, it.witness1, it.normal1, it.time_of_impact))
                }));
            });
            hits.into_iter().min_by(Hit::order)
        }))
    }

    /// The entities that `volume` overlaps, once each and in a reproducible order. A collider that
    /// is part of a body counts as the body's entity.
    ///
    /// # Errors
    /// IGX-2606 for a NaN or a volume with no size.
    pub fn overlap(&mut self, volume: Volume, filter: impl Into<Filter>) -> Result<Vec<Entity>> {
        let (shape, pose) = volume.build()?;
        let bounds = shape.compute_aabb(&pose);
        let mut entities = search(self, filter.into(), |scope| {
            let changed = scope.changed(|it| it.intersects(&bounds)).filter(|it| {
                let found =
                    Dispatcher.intersection_test(&pose.inv_mul(&it.pose), &*shape, &*it.shape);
                found.is_ok_and(|it| it.intersecting)
            });
            let mut entities = Vec::from_iter(changed.map(|it| it.ids.owner));
            scope.synced(|space, queries| {
                let found = queries.intersect_shape(pose, &*shape);
                entities
                    .extend(found.filter_map(|(handle, _)| Some(space.link(handle)?.ids.owner)));
            });
            entities
        });
        sort_dedup(&mut entities);
        Ok(entities)
    }
}

/// Gives `Ctx` each of these queries of `World`, ignoring the script's own entity.
macro_rules! past_own_entity {
    ($($name:ident($($argument:ident: $type:ty),*) -> $found:ty;)*) => {$(
        #[doc = concat!("[`World::", stringify!($name), "`], ignoring the script's own entity and body.")]
        ///
        /// # Errors
        /// As that.
        pub fn $name(&mut self, $($argument: $type,)* filter: impl Into<Filter>) -> Result<$found> {
            let mut filter: Filter = filter.into();
            filter.requester = Some(self.entity());
            self.world_mut().$name($($argument,)* filter)
        }
    )*};
}

impl Ctx<'_> {
    past_own_entity! {
        raycast(origin: Vec3, direction: Vec3, max_distance: f32) -> Option<Hit>;
        raycast_all(origin: Vec3, direction: Vec3, max_distance: f32) -> Vec<Hit>;
        shape_cast(volume: Volume, direction: Vec3, max_distance: f32) -> Option<Hit>;
        overlap(volume: Volume) -> Vec<Entity>;
    }
}
