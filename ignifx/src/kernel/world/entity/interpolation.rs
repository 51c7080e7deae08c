//! Drawing entities between two fixed steps.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::PoseMut;
use crate::kernel::world::storage::Link;
use crate::{AsEntity, Entity, Pose, Result, Transform, World};

/// What one fixed step did to a local transform: the values before it and after.
#[derive(Clone)]
pub(in crate::kernel) struct Interpolated {
    entity: Entity,
    /// The fixed time of that step.
    step: f64,
    position: [Vec3; 2],
    rotation: [Quat; 2],
    carrier: Option<Box<Carrier>>,
}

/// What an entity rides on, and its place on that before the step and after.
#[derive(Clone)]
struct Carrier {
    entity: Entity,
    position: [Vec3; 2],
    /// `None` once the rider has been turned by other means.
    rotation: Option<[Quat; 2]>,
}

record! {
    Interpolated {
        entity: "entity", step: "step", position: "position", rotation: "rotation";
        optional carrier: "carrier"
    }
    Carrier { entity: "entity", position: "position", rotation: "rotation" }
}

/// How many carriers deep a rider is followed. It ends a cycle of them.
const MAX_CARRIERS: u8 = 4;

#[derive(Default)]
pub(in crate::kernel) struct Interpolations {
    /// By entity index, and grown on demand.
    all: Vec<Option<Interpolated>>,
    /// The fixed time of the newest.
    newest: Option<f64>,
    /// The indices of those that have a carrier, and perhaps some that had one earlier in the step.
    riders: Vec<u32>,
    /// The fixed time of that step.
    riders_step: f64,
}

impl Interpolations {
    fn list_rider(&mut self, index: u32, step: f64) {
        if std::mem::replace(&mut self.riders_step, step) != step {
            self.riders.clear();
        }
        self.riders.push(index);
    }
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
            carrier: None,
        };
        // Several moves in one step are drawn as one, as is a move that is told of twice.
        if let Some(earlier) = self.interpolation_at(index) {
            if interpolation.position.contains(&earlier.position[1]) {
                interpolation.position[0] = earlier.position[0];
            }
            if interpolation.rotation.contains(&earlier.rotation[1]) {
                interpolation.rotation[0] = earlier.rotation[0];
            }
            if earlier.position[1] == now.local_position {
                let turned = |it: &Carrier| Box::new(Carrier { rotation: None, ..*it });
                interpolation.carrier = earlier.carrier.as_deref().map(turned);
            }
        }
        self.set_interpolation(index, interpolation);
    }

    /// Has the entity drawn as riding on `carrier` until the next fixed step, wherever that is
    /// drawn and whatever moves it. `before` and `now` are the entity's position and rotation
    /// relative to the carrier's, without its scale, at the start of the last step and at present.
    ///
    /// It may be called outside a fixed step. A position or rotation that is written afterwards is
    /// drawn as it is.
    pub fn glide_on(
        &mut self,
        entity: Entity,
        carrier: Entity,
        before: (Vec3, Quat),
        now: (Vec3, Quat),
    ) {
        let Some(index) = self.index_of(entity) else { return };
        let earlier = self.interpolation_at(index).and_then(|it| it.carrier.as_deref());
        let is_listed = earlier.is_some();
        let mut carrier = Carrier {
            entity: carrier,
            position: [before.0, now.0],
            rotation: Some([before.1, now.1]),
        };
        // Several moves in one step are drawn as one.
        if let Some(earlier) = earlier.filter(|it| it.entity == carrier.entity)
            && self.time.in_fixed_step()
        {
            carrier.position[0] = earlier.position[0];
            carrier.rotation = Some([earlier.rotation.map_or(before.1, |it| it[0]), now.1]);
        }
        // Borrowing it tells the renderer, since it may itself be at rest.
        let local = *self.transforms.local_mut(index);
        let (position, rotation) = ([local.local_position; 2], [local.local_rotation; 2]);
        let (step, carrier) = (self.time.fixed_time(), Some(Box::new(carrier)));
        self.set_interpolation(index, Interpolated { entity, step, position, rotation, carrier });
        if !is_listed {
            self.interpolations.list_rider(index, step);
        }
    }

    /// Has the entity, and whatever rides on it, drawn where it is, as after a teleport.
    pub fn end_glide(&mut self, entity: Entity) {
        let index = self.index_of(entity);
        let Interpolations { all, riders, .. } = &mut self.interpolations;
        for at in riders.iter().copied().chain(index) {
            let Some(slot) = all.get_mut(at as usize) else { continue };
            slot.take_if(|it| {
                it.entity == entity || it.carrier.as_ref().is_some_and(|it| it.entity == entity)
            });
        }
    }

    /// Whether the entity or an ancestor was given to [`glide_from`](Self::glide_from) or
    /// [`glide_on`](Self::glide_on) since the last fixed step began, so that its drawn pose changes from frame to frame.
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
        Ok(self.drawn_pose_at(self.existing(entity)?.0.index, MAX_CARRIERS))
    }

    fn drawn_pose_at(&self, index: u32, carriers: u8) -> Pose {
        let lineage: SmallVec<[u32; 8]> = self.tree.lineage(Link::to(index)).collect();
        let then = |pose: Pose, &it: &u32| pose.then(&self.drawn_local(it, &pose, carriers));
        lineage.iter().rev().fold(Pose::IDENTITY, then)
    }

    /// Those of the last fixed step. Older ones are stale.
    pub(in crate::kernel) fn current_interpolations(&self) -> Vec<Interpolated> {
        let slots = self.interpolations.all.len().min(self.tree.nodes.slot_count());
        let count = if self.is_anything_gliding() { slots as u32 } else { 0 };
        (0..count).filter_map(|index| self.interpolation_at(index).cloned()).collect()
    }

    pub(in crate::kernel) fn set_interpolations(&mut self, interpolations: &[Interpolated]) {
        self.interpolations.all.clear();
        self.interpolations.riders.clear();
        self.interpolations.newest = None;
        for interpolation in interpolations {
            if let Some(index) = self.index_of(interpolation.entity) {
                self.set_interpolation(index, interpolation.clone());
                if interpolation.carrier.is_some() {
                    self.interpolations.list_rider(index, interpolation.step);
                }
            }
        }
    }

    #[inline]
    fn set_interpolation(&mut self, index: u32, interpolation: Interpolated) {
        if self.interpolations.all.len() <= index as usize {
            self.interpolations.all.resize(index as usize + 1, None);
        }
        self.interpolations.newest = Some(interpolation.step);
        self.interpolations.all[index as usize] = Some(interpolation);
    }

    #[inline]
    fn interpolation_at(&self, index: u32) -> Option<&Interpolated> {
        let interpolation = self.interpolations.all.get(index as usize)?.as_ref()?;
        Some(interpolation)
            .filter(|it| it.step == self.time.fixed_time() && it.entity == self.tree.entity(index))
    }

    fn drawn_local(&self, index: u32, parent: &Pose, carriers: u8) -> Transform {
        let mut local = *self.transforms.local(index);
        let Some(Interpolated { position, rotation, carrier, .. }) = self.interpolation_at(index)
        else {
            return local;
        };
        let alpha = self.time.fixed_step_alpha();
        let (moves, turns) =
            (local.local_position == position[1], local.local_rotation == rotation[1]);
        if moves {
            local.local_position = position[0].lerp(position[1], alpha);
        }
        if turns {
            local.local_rotation = rotation[0].lerp(rotation[1], alpha);
        }
        if let Some(carrier) = carrier.as_deref().filter(|_| moves && carriers > 0)
            && let Some(beneath) = self.index_of(carrier.entity)
        {
            let frame = self.drawn_pose_at(beneath, carriers - 1);
            let mut pose = PoseMut { parent: Some(*parent), local: &mut local };
            let [before, now] = carrier.position;
            pose.set_position(frame.position() + frame.rotation() * before.lerp(now, alpha));
            if let Some([before, now]) = carrier.rotation.filter(|_| turns) {
                pose.set_rotation(frame.rotation() * before.lerp(now, alpha));
            }
        }
        local
    }
}
