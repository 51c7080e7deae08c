//! An entity's colliders as its components describe them now, read without changing anything.

use rapier3d::math::Pose;
use rapier3d::prelude::SharedShape;
use smallvec::SmallVec;

use super::fields::fields;
use super::reading::Reading;
use super::sources::Sources;
use crate::physics::bodies::owner_of;
use crate::physics::frames::matrix_to_body;
use crate::physics::simulation::Simulation;
use crate::physics::space::ColliderIds;
use crate::{ComponentId, Entity, Error, World};

pub(in crate::physics) struct Solid {
    pub(in crate::physics) ids: ColliderIds,
    pub(in crate::physics) shape: SharedShape,
    /// In the world.
    pub(in crate::physics) pose: Pose,
    pub(in crate::physics) layer: u8,
    pub(in crate::physics) is_trigger: bool,
    /// Whether the simulation has it just like this.
    pub(in crate::physics) is_synced: bool,
}

impl Simulation {
    /// Those that would be refused are left out, and not reported.
    pub(in crate::physics) fn solids(&self, world: &World, entity: Entity) -> SmallVec<[Solid; 1]> {
        self.read_solids(world, entity, &mut Vec::new())
    }

    /// The same, and adds to `faults` why each of those would be.
    pub(in crate::physics) fn read_solids(
        &self,
        world: &World,
        entity: Entity,
        faults: &mut Vec<(ComponentId, Error)>,
    ) -> SmallVec<[Solid; 1]> {
        let Ok(body) = owner_of(world, entity) else { return SmallVec::new() };
        let owner = body.map(|it| it.0);
        let matrix = matrix_to_body(world, entity, owner);
        let records = self.members.get(&entity).map_or(&[][..], |it| &it.colliders);
        let is_in_place = owner.is_none_or(|it| self.is_in_place(world, it));
        let read = |collider| {
            let fields = fields(world, collider)?;
            let ids = ColliderIds { collider, entity, owner: owner.unwrap_or(entity) };
            let kept = records.iter().find(|it| it.ids == ids);
            let earlier = kept.map(|it| it.desc.geometry);
            let reading =
                Sources::default().read(world, &self.settings, ids, &fields, &matrix, earlier);
            let Reading { desc, offset, shape } =
                reading.map_err(|it| faults.push((collider, it))).ok()??;
            let kept = kept.filter(|it| {
                it.desc.geometry == desc.geometry
                    && self.spaces[it.space_id].link(it.handle).is_some()
            });
            let is_same = kept.is_some_and(|it| {
                (it.offset, it.body.is_some(), it.desc.layer, it.desc.is_trigger)
                    == (offset, owner.is_some(), desc.layer, desc.is_trigger)
            });
            Some(Solid {
                ids,
                shape: shape.get(),
                pose: body.map_or(offset, |it| it.1 * offset),
                layer: desc.layer,
                is_trigger: desc.is_trigger,
                is_synced: is_in_place && is_same,
            })
        };
        world.component_ids(entity).filter(|&it| world.is_live(it)).filter_map(read).collect()
    }
}
