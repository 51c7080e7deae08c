//! Which space each game state has, and which of them persistent entities are simulated in.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::Ray;

use super::bodies::body_component;
use super::colliders::is_scenery;
use super::simulation::Simulation;
use super::space::Space;
use super::{BodyType, PhysicsSettings};
use crate::{ComponentId, Entity, World};

/// Scenery that spans fewer metres than this is taken for the furniture of a menu.
const LEAST_LEVEL: f32 = 4.0;

/// The state that is running, and its depth.
pub(super) type Stack = (Option<ComponentId>, usize);

pub(super) fn stack_of(world: &World) -> Stack {
    (world.state_stack().next_back(), world.state_depth())
}

impl Simulation {
    /// Switches to the space of the state that is now on top, and moves persistent entities to
    /// their host's.
    pub(super) fn sync_state_stack(&mut self, world: &World) {
        if !self.may_rehost(world, self.dirty.iter().copied()) {
            return;
        }
        let (stack, old) = (stack_of(world), self.persistent_depth);
        let (depth, new) = (stack.1, self.host_depth(world, std::iter::empty()));
        if (stack, new) == (self.stack, old) {
            return;
        }
        while self.space_ids.len() <= depth {
            self.space_ids.push(self.spaces.len());
            self.spaces.push(Space::default());
        }
        // A space with only persistent entities moves as a whole, which keeps their contacts.
        let is_owned = |&entity: &Entity| world.state_depth_of(entity) == Some(old);
        let is_shared = old <= depth && self.members.keys().any(is_owned);
        if !is_shared && self.spaces[self.space_ids[new]].is_empty() {
            self.space_ids.swap(old, new);
        }
        (self.stack, self.top, self.persistent_depth) = (stack, self.space_ids[depth], new);
        self.dirty.extend(self.members.keys());
    }

    /// Whether the stack, or a change to these entities, may give persistent ones another host.
    pub(super) fn may_rehost(
        &self,
        world: &World,
        mut changed: impl Iterator<Item = Entity>,
    ) -> bool {
        let depth = self.stack.1;
        let matters = |entity| match world.state_depth_of(entity) {
            Some(owner) => owner == depth && is_scenery(world, entity),
            None => !self.spaces[self.top].is_empty() && body_component(world, entity).is_some(),
        };
        stack_of(world) != self.stack || self.persistent_depth < depth && changed.any(matters)
    }

    /// The depth of the state that persistent entities belong with. They leave a state that has
    /// scenery only for one that has ground for them, which tells a new level from a menu.
    pub(super) fn host_depth(&self, world: &World, new: impl Iterator<Item = Entity>) -> usize {
        let depth = world.state_depth();
        let (mut scenery, mut persistent) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for entity in self.members.keys().copied().chain(new).filter(|&it| world.is_alive(it)) {
            match world.state_depth_of(entity) {
                None => _ = persistent.insert(entity),
                Some(owner) if owner <= depth && is_scenery(world, entity) => {
                    scenery.entry(owner).or_default().push(entity);
                }
                Some(_) => {}
            }
        }
        let beneath = scenery.range(..=self.persistent_depth).next_back();
        let Some((&host, ground)) = beneath.or(scenery.first_key_value()) else { return depth };
        let mut above = scenery.range(host + 1..).rev().peekable();
        if above.peek().is_none() {
            return host;
        }
        let falls =
            Vec::from_iter(persistent.iter().filter_map(|&it| self.fall(world, it, ground)));
        let is_at_home = self.has_ground(world, ground, &falls);
        let found = above.find(|(_, scenery)| {
            falls.is_empty()
                || self.has_ground(world, scenery, &falls)
                    && (!is_at_home || self.span(world, scenery) >= LEAST_LEVEL)
        });
        found.map_or(host, |it| *it.0)
    }

    /// The way that a body would fall without the ground. A character feels no gravity, so it
    /// counts only if it is above some.
    fn fall(&self, world: &World, entity: Entity, ground: &[Entity]) -> Option<Ray> {
        let (component, settings, is_character) = body_component(world, entity)?;
        let origin = world.world_position(entity).ok().filter(|_| world.is_live(component))?;
        if is_character {
            let fall = Ray::new(origin, Vec3::NEG_Y);
            let is_grounded = self.record(entity).is_some_and(|it| it.grounded);
            return (is_grounded || self.has_ground(world, ground, &[fall])).then_some(fall);
        }
        let weight = world.resource::<PhysicsSettings>().gravity * settings.gravity_scale;
        let down = settings.freeze_position.remove_from(weight).try_normalize()?;
        (settings.body_type == BodyType::Dynamic).then_some(Ray::new(origin, down))
    }

    /// The longer of its two level extents.
    fn span(&self, world: &World, scenery: &[Entity]) -> f32 {
        let solids = scenery.iter().flat_map(|&it| self.solids(world, it));
        let bounds = solids.filter(|it| !it.is_trigger).map(|it| it.shape.compute_aabb(&it.pose));
        let size = bounds.fold(Aabb::new_invalid(), |all, it| all.merged(&it)).extents();
        size.x.max(size.z)
    }

    fn has_ground(&self, world: &World, scenery: &[Entity], falls: &[Ray]) -> bool {
        let solids = scenery.iter().flat_map(|&it| self.solids(world, it));
        solids.filter(|it| !it.is_trigger).any(|solid| {
            let mut falls = falls.iter().filter(|it| it.origin.is_finite());
            falls.any(|it| solid.shape.intersects_ray(&solid.pose, it, 1e10))
        })
    }

    /// The space in which the entity belongs.
    pub(super) fn space_id_of(&self, world: &World, entity: Entity) -> usize {
        let owner = world.state_depth_of(entity);
        self.space_ids[owner.map_or(self.persistent_depth, |depth| depth.min(self.stack.1))]
    }
}
