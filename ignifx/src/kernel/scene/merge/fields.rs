//! Merges the properties of one entity, and the fields of one component.

use glam::{Quat, Vec3};
use smol_str::SmolStr;

use super::instance::{Instance, Paired};
use super::values::{Outcome, merge, same};
use crate::kernel::world::KindId;
use crate::kernel::world::entity::Flags;
use crate::scene::plan::PlannedEntity;
use crate::schema::Reflect;
use crate::{ComponentId, Entity, Result, Transform, World};

/// A body at rest is never exactly where its file put it. Within these, in metres and radians, the
/// game has not moved or turned an entity.
const AT_REST: (f32, f32) = (0.02, 1_f32.to_radians());

/// A change that runs callbacks, and so waits until the game has been told of the load.
pub(super) enum Step {
    /// With whether the game has moved it, and turned it. It then keeps that in the world.
    Parent {
        entity: Entity,
        parent: Option<Entity>,
        keeps: [bool; 2],
    },
    Active(Entity, bool),
    Enabled(ComponentId, bool),
}

impl Step {
    pub fn take(self, world: &mut World) -> Result {
        match self {
            Self::Active(entity, active) => world.set_active(entity, active),
            Self::Enabled(id, enabled) => world.set_enabled(id, enabled),
            Self::Parent { entity, parent, keeps: [position, rotation] } => {
                let before = world.pose(entity)?;
                world.set_parent_keep_local(entity, parent)?;
                let mut pose = world.pose_mut(entity)?;
                if position {
                    pose.set_position(before.position());
                }
                if rotation {
                    pose.set_rotation(before.rotation());
                }
                Ok(())
            }
        }
    }
}

fn is_near(a: &Vec3, b: &Vec3) -> bool {
    a.distance(*b) <= AT_REST.0
}

fn is_aligned(a: &Quat, b: &Quat) -> bool {
    a == b || a.normalize().angle_between(b.normalize()) <= AT_REST.1
}

impl Instance<'_> {
    /// Reports the outcome, and says whether the new value is to be set.
    fn takes(
        &mut self,
        what: (Option<KindId>, &'static str),
        on: Entity,
        outcome: Outcome,
    ) -> bool {
        outcome.kinds().for_each(|kind| self.note(kind, what, on));
        outcome.is_updated
    }

    pub fn old_parent(&self, old: &PlannedEntity) -> Option<Entity> {
        old.parent.map(|it| self.old.entities[it as usize]).or(self.outer[0])
    }

    pub fn merge_properties(&mut self, old_index: usize, new_index: usize) -> Result {
        let (old, new) =
            (&self.revision.old.entities[old_index], &self.revision.new.entities[new_index]);
        let (entity, world) = (self.new.entities[new_index], &*self.world);
        let name = Outcome::of(&&*old.name, &&*new.name, &world.name(entity).unwrap_or_default());
        let layer = Outcome::of(&old.layer, &new.layer, &world.layer(entity).unwrap_or_default());
        let is_static = Outcome::of(&old.is_static, &new.is_static, &world.is_static(entity));
        let active = Outcome::of(&old.active, &new.active, &world.is_active(entity));
        if self.takes((None, "name"), entity, name) {
            self.world.set_name(entity, &new.name)?;
        }
        if self.takes((None, "layer"), entity, layer) {
            self.world.set_layer(entity, new.layer)?;
        }
        if self.takes((None, "static"), entity, is_static) {
            // Not `set_static`, which refuses once the entity has woken.
            self.world.tree.nodes[entity.0.index].flags.set(Flags::STATIC, new.is_static);
        }
        self.merge_tags(entity, &old.tags, &new.tags)?;
        self.merge_placement(entity, old, new);
        if self.takes((None, "active"), entity, active) {
            self.merge.steps.push(Step::Active(entity, new.active));
        }
        Ok(())
    }

    fn merge_tags(&mut self, entity: Entity, old: &[SmolStr], new: &[SmolStr]) -> Result {
        let mut is_updated = false;
        for tag in old.iter().filter(|it| !new.contains(it)) {
            is_updated |= self.world.remove_tag(entity, tag);
        }
        for tag in new.iter().filter(|it| !old.contains(it)) {
            is_updated |= !self.world.has_tag(entity, tag);
            self.world.add_tag(entity, tag)?;
        }
        self.takes((None, "tags"), entity, Outcome { is_updated, is_kept: false });
        Ok(())
    }

    fn merge_placement(&mut self, entity: Entity, old: &PlannedEntity, new: &PlannedEntity) {
        let Some(&live) = self.world.transform(entity) else { return };
        let (was, now) = (self.old_parent(old), self.world.parent(entity));
        let parent = new.parent.map(|it| self.new.entities[it as usize]).or(self.outer[1]);
        let can_move = parent.is_none_or(|it| self.world.is_alive(it));
        let moves = Outcome::by(&was, &parent, &now, |was, now| was == now && can_move);
        // Under any other parent, the file's position and rotation would mean another place.
        let applies = moves.is_updated || now == parent;
        let (old, new) = (&old.transform, &new.transform);
        let keeps = [
            !is_near(&old.local_position, &live.local_position),
            !is_aligned(&old.local_rotation, &live.local_rotation),
        ];
        let [position, rotation, scale] = [
            Outcome::by(&old.local_position, &new.local_position, &live.local_position, |_, _| {
                applies && !keeps[0]
            }),
            Outcome::by(&old.local_rotation, &new.local_rotation, &live.local_rotation, |_, _| {
                applies && !keeps[1]
            }),
            Outcome::of(&old.local_scale, &new.local_scale, &live.local_scale),
        ];
        let mut merged: Transform = live;
        if self.takes((None, "position"), entity, position) {
            merged.local_position = new.local_position;
        }
        if self.takes((None, "rotation"), entity, rotation) {
            merged.local_rotation = new.local_rotation;
        }
        if self.takes((None, "scale"), entity, scale) {
            merged.local_scale = new.local_scale;
        }
        if merged != live
            && let Some(transform) = self.world.transform_mut(entity)
        {
            *transform = merged;
        }
        if self.takes((None, "parent"), entity, moves) {
            self.merge.steps.push(Step::Parent { entity, parent, keeps });
        }
    }

    /// The component as the old file and the old defaults made it.
    fn as_it_was(&mut self, component: &Paired) -> Result<Box<dyn Reflect>> {
        let (plan, defaults) = (&self.revision.old, &self.merge.defaults);
        self.world.catch_panics(|world| {
            let mut made = defaults.make(component.kind, world)?;
            component.old.map_or(Ok(()), |at| plan.fill(at, self.old, &mut *made))?;
            Ok(made)
        })
    }

    fn was_enabled(&self, component: &Paired) -> bool {
        component.old.is_none_or(|at| self.revision.old.components[at].enabled)
    }

    pub fn merge_component(&mut self, component: &Paired) -> Result {
        let (&Paired { id, kind, .. }, plan) = (component, &self.revision.new);
        let old = self.as_it_was(component)?;
        let outcomes = self.world.catch_panics(|world| {
            let (mut new, mut outcomes) =
                (world.kinds[kind].component_type.make_default(), Vec::new());
            component.new.map_or(Ok(()), |at| plan.fill(at, &self.new, &mut *new))?;
            for (at, key) in file_fields(&*old) {
                let Some((old, new)) = old.field_at(at).zip(new.field_at(at)) else { continue };
                let is_changed = !same(&old, &new);
                let live = if is_changed { world.reflect(id)?.field_at(at) } else { None };
                let (Some(mut live), mut outcome) = (live, Outcome::default()) else { continue };
                merge(&old, &new, &mut live, &mut outcome);
                if outcome.is_updated {
                    world.reflect_mut(id)?.__assign(at, live).map_err(|it| it.at(key))?;
                }
                outcomes.push((key, outcome));
            }
            Ok(outcomes)
        })?;
        let Some(entity) = self.world.entity_of(id) else { return Ok(()) };
        outcomes.into_iter().for_each(|(key, it)| _ = self.takes((Some(kind), key), entity, it));
        let enabled = component.new.is_none_or(|at| plan.components[at].enabled);
        let outcome =
            Outcome::of(&self.was_enabled(component), &enabled, &self.world.is_enabled_by_game(id));
        if self.takes((Some(kind), "enabled"), entity, outcome) {
            self.merge.steps.push(Step::Enabled(id, enabled));
        }
        Ok(())
    }

    /// Whether the game has changed its switch, or a field that a file can give.
    pub fn is_component_changed(&mut self, component: &Paired) -> bool {
        let differs = self.as_it_was(component).and_then(|old| {
            self.world.catch_panics(|world| {
                let live = world.reflect(component.id)?;
                let mut values =
                    file_fields(live).filter_map(|(at, _)| old.field_at(at).zip(live.field_at(at)));
                Ok(values.any(|(old, live)| !same(&old, &live)))
            })
        });
        differs.unwrap_or(true)
            || self.was_enabled(component) != self.world.is_enabled_by_game(component.id)
    }
}

/// The index and key of each field that a file can give.
fn file_fields(component: &dyn Reflect) -> impl Iterator<Item = (usize, &'static str)> + use<> {
    let fields = component.schema().fields.iter().enumerate();
    fields.filter(|(_, field)| !field.options.transient).map(|(at, field)| (at, field.key))
}
