//! Drawing entities between two fixed steps.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use crate::kernel::world::storage::Link;
use crate::{AsEntity, Entity, Pose, Result, Transform, World};

/// What one fixed step did to a local transform: the values before it and after.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Interpolated {
    entity: Entity,
    /// The fixed time of that step.
    step: f64,
    position: [Vec3; 2],
    rotation: [Quat; 2],
}

record! {
    Interpolated { entity: "entity", step: "step", position: "position", rotation: "rotation" }
}

#[derive(Default)]
pub(in crate::kernel) struct Interpolations {
    /// By entity index, and grown on demand.
    all: Vec<Option<Interpolated>>,
    /// The fixed time of the newest.
    newest: Option<f64>,
}

impl World {
    /// Has the entity drawn as moving smoothly from `before` to its present transform, until the
    /// next fixed step. Call it from a fixed step, after moving the entity; elsewhere it does nothing.
    ///
    /// A position or rotation that is written afterwards is drawn as it is.
    #[inline]
    pub fn glide_from(&mut self, entity: Entity, before: &Transform) {
        let Some(index) = self.index_of(entity).filter(|_| self.time.in_fixed_step()) else {
            return;
        };
        let (now, step) = (self.transforms.local(index), self.time.fixed_time());
        let mut interpolation = Interpolated {
            entity,
            step,
            position: [before.local_position, now.local_position],
            rotation: [before.local_rotation, now.local_rotation],
        };
        // Several moves in one step are drawn as one.
        if let Some(earlier) = self.interpolation_at(index) {
            if earlier.position[1] == before.local_position {
                interpolation.position[0] = earlier.position[0];
            }
            if earlier.rotation[1] == before.local_rotation {
                interpolation.rotation[0] = earlier.rotation[0];
            }
        }
        self.set_interpolation(index, interpolation);
    }

    /// Whether the entity or an ancestor was given to [`glide_from`](Self::glide_from) in the last
    /// fixed step, so that its drawn pose changes from frame to frame.
    #[inline]
    pub fn is_gliding(&self, entity: impl AsEntity) -> bool {
        let lineage = || self.tree.lineage(self.index_of(entity).into());
        self.is_anything_gliding() && lineage().any(|it| self.interpolation_at(it).is_some())
    }

    /// Whether any entity may be [gliding](Self::is_gliding).
    #[inline]
    pub fn is_anything_gliding(&self) -> bool {
        self.interpolations.newest == Some(self.time.fixed_time())
    }

    /// Where the entity is drawn: its [`pose`](Self::pose), blended between the last two fixed steps
    /// if it is gliding. A camera that follows a body should follow this.
    ///
    /// # Errors
    /// IGX-0101 if the entity is gone.
    #[inline]
    pub fn drawn_pose(&self, entity: impl AsEntity) -> Result<Pose> {
        if !self.is_gliding(entity) {
            return self.pose(entity);
        }
        let index = self.existing(entity)?.0.index;
        let lineage: SmallVec<[u32; 8]> = self.tree.lineage(Link::to(index)).collect();
        Ok(lineage.iter().rev().fold(Pose::IDENTITY, |pose, &it| pose.then(&self.drawn_local(it))))
    }

    /// Those of the last fixed step. Older ones are stale.
    pub(in crate::kernel) fn current_interpolations(&self) -> Vec<Interpolated> {
        let slots = self.interpolations.all.len().min(self.tree.nodes.slot_count());
        let count = if self.is_anything_gliding() { slots as u32 } else { 0 };
        (0..count).filter_map(|index| self.interpolation_at(index).copied()).collect()
    }

    pub(in crate::kernel) fn set_interpolations(&mut self, interpolations: &[Interpolated]) {
        self.interpolations.all.clear();
        self.interpolations.newest = None;
        for interpolation in interpolations {
            if let Some(index) = self.index_of(interpolation.entity) {
                self.set_interpolation(index, *interpolation);
            }
        }
    }

    #[inline]
    fn set_interpolation(&mut self, index: u32, interpolation: Interpolated) {
        if self.interpolations.all.len() <= index as usize {
            self.interpolations.all.resize(index as usize + 1, None);
        }
        self.interpolations.all[index as usize] = Some(interpolation);
        self.interpolations.newest = Some(interpolation.step);
    }

    #[inline]
    fn interpolation_at(&self, index: u32) -> Option<&Interpolated> {
        let interpolation = self.interpolations.all.get(index as usize)?.as_ref()?;
        Some(interpolation)
            .filter(|it| it.step == self.time.fixed_time() && it.entity == self.tree.entity(index))
    }

    fn drawn_local(&self, index: u32) -> Transform {
        let mut local = *self.transforms.local(index);
        if let Some(Interpolated { position, rotation, .. }) = self.interpolation_at(index) {
            let alpha = self.time.fixed_step_alpha();
            if local.local_position == position[1] {
                local.local_position = position[0].lerp(position[1], alpha);
            }
            if local.local_rotation == rotation[1] {
                local.local_rotation = rotation[0].lerp(rotation[1], alpha);
            }
        }
        local
    }
}
