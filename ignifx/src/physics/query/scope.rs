//! Which colliders a query looks through.

use rapier3d::prelude::{Aabb, Collider, ColliderHandle, QueryFilter, QueryPipeline, Ray, RayCast};

use super::{Filter, Hit};
use crate::World;
use crate::physics::bodies::owner_of;
use crate::physics::colliders::dispatcher::Dispatcher;
use crate::physics::colliders::rays;
use crate::physics::colliders::solids::Solid;
use crate::physics::preview::{Preview, with_preview};
use crate::physics::simulation::Simulation;
use crate::physics::space::{ColliderIds, Space};

/// The colliders that one query sees.
pub(super) struct Scope<'a> {
    simulation: &'a Simulation,
    preview: &'a Preview,
    world: &'a World,
    filter: Filter,
    /// Of the state that it looks at.
    depth: usize,
}

impl Scope<'_> {
    fn sees(&self, ids: ColliderIds, layers: u32, is_trigger: bool) -> bool {
        let depth = || match self.world.state_depth_of(ids.owner) {
            Some(depth) => depth.min(self.world.state_depth()),
            None => self.preview.persistent_depth,
        };
        self.filter.sees(ids, layers, is_trigger) && depth() == self.depth
    }

    /// Searches those that the simulation has as they are. A change of state that it has yet to
    /// hear of can leave them in any space.
    pub(super) fn synced(&self, mut search: impl FnMut(&Space, QueryPipeline)) {
        for space in self.simulation.spaces.iter().filter(|it| !it.is_empty()) {
            let sees = |handle: ColliderHandle, collider: &Collider| {
                let layers = collider.collision_groups().memberships.bits();
                space.link(handle).is_some_and(|it| {
                    self.sees(it.ids, layers, collider.is_sensor())
                        && !self.preview.replaces(it.ids.entity)
                })
            };
            let filter = QueryFilter::new().predicate(&sees);
            let queries = space.rapier.query_pipeline_with_filter(filter);
            search(space, QueryPipeline { dispatcher: &Dispatcher, ..queries });
        }
    }

    /// The others, if their bounds pass the test.
    pub(super) fn changed(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &Solid> {
        self.preview.solids(test).filter(|it| self.sees(it.ids, 1 << it.layer, it.is_trigger))
    }

    pub(super) fn changed_along(&self, ray: Ray, reach: f32) -> impl Iterator<Item = Hit> {
        self.changed(move |it| it.intersects_local_ray(&ray, reach)).filter_map(move |it| {
            let found = rays::hit_shape(&*it.shape, &it.pose, &ray, reach)?;
            Some(Hit::of_ray(it.ids, &ray, found))
        })
    }
}

pub(super) fn search<R: Default>(
    world: &mut World,
    mut filter: Filter,
    search: impl FnOnce(Scope) -> R,
) -> R {
    let found = with_preview(world, |simulation, preview, world| {
        let mut depth = world.state_depth();
        if let Some(requester) = filter.requester {
            let body = owner_of(world, requester).ok().flatten();
            filter.requester = Some(body.map_or(requester, |(owner, _)| owner));
            if world.state_depth_of(requester).is_none() {
                depth = preview.persistent_depth;
            }
        }
        search(Scope { simulation, preview, world, filter, depth })
    });
    found.unwrap_or_default()
}
