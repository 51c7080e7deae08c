//! Reaching the field that a tween moves.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

use super::Tweenable;
use super::list::HotData;
use super::owner::{Owner, OwnerKind, Target, TargetStatus};
use super::value::{Bits, between};
use crate::{Result, Subject, TypeInfo, World};

/// Names a field. `owner` and `path` are the same in every build and at every use.
#[derive(Clone, Copy)]
pub(super) struct TrackName {
    pub(super) owner_type: TypeId,
    pub(super) kind: OwnerKind,
    owner: &'static str,
    /// The owner's name in save games, and its former names.
    pub(super) saved_owner: &'static str,
    pub(super) old_owners: &'static [&'static str],
    /// Such as `.local_position.y`.
    pub(super) path: &'static str,
}

impl fmt::Display for TrackName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the tween of {}{}", self.owner, self.path)
    }
}

/// One field of one type, with the types erased. It holds no state.
pub(super) trait Track {
    fn name(&self) -> TrackName;

    /// The name of the field's type. A setter takes any.
    fn value_type(&self) -> Option<&'static str> {
        None
    }

    fn resolve(&self, world: &World, subject: Option<Subject>) -> Result<Target>;

    fn status(&self, world: &World, target: Target) -> TargetStatus;

    fn read(&self, _: &mut World, _: Target) -> Bits {
        Bits::default()
    }

    fn write(&self, _: &mut World, _: Target, _ends: [Bits; 2], _eased: f32) {}

    /// The batch loop, compiled for each field. It advances the tweens from `index` on, for as long
    /// as they share a batch key and have nothing to do but write.
    fn advance_batch(&self, _: &mut World, _: &mut [HotData], _index: &mut usize, _dt: f64) {}
}

/// The track of a tween that has a setter.
pub(super) struct SetterTrack;

impl Track for SetterTrack {
    fn name(&self) -> TrackName {
        TrackName {
            owner_type: TypeId::of::<Self>(),
            kind: OwnerKind::Setter,
            owner: "a setter",
            saved_owner: "",
            old_owners: &[],
            path: "",
        }
    }

    fn resolve(&self, world: &World, subject: Option<Subject>) -> Result<Target> {
        Target::lifetime(world, subject)
    }

    fn status(&self, world: &World, target: Target) -> TargetStatus {
        target.lifetime_status(world)
    }
}

/// What `tween!` makes of `Owner.path`.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct FieldPath<O, M, F> {
    path: &'static str,
    field: F,
    owner: PhantomData<fn(O, M)>,
}

impl<O, M, F> FieldPath<O, M, F> {
    /// `field` must lead to what `path` spells.
    pub const fn new<V>(path: &'static str, field: F) -> Self
    where
        F: Fn(&mut O) -> &mut V,
    {
        Self { path, field, owner: PhantomData }
    }
}

impl<O: Owner<M>, M, V: Tweenable, F: Fn(&mut O) -> &mut V> Track for FieldPath<O, M, F> {
    fn name(&self) -> TrackName {
        let saved = |info: &TypeInfo| info.type_id.unwrap_or(std::any::type_name::<O>());
        TrackName {
            owner_type: TypeId::of::<O>(),
            kind: O::KIND,
            owner: O::NAME,
            saved_owner: O::INFO.map_or(O::NAME, saved),
            old_owners: O::INFO.map_or(&[], |info| info.old_ids),
            path: self.path,
        }
    }

    fn value_type(&self) -> Option<&'static str> {
        Some(V::__NAME)
    }

    fn resolve(&self, world: &World, subject: Option<Subject>) -> Result<Target> {
        O::resolve(world, subject)
    }

    fn status(&self, world: &World, target: Target) -> TargetStatus {
        O::status(world, target)
    }

    fn read(&self, world: &mut World, target: Target) -> Bits {
        O::edit(world, target, |owner| (self.field)(owner).__pack()).unwrap_or_default()
    }

    fn write(&self, world: &mut World, target: Target, ends: [Bits; 2], eased: f32) {
        O::edit(world, target, |owner| *(self.field)(owner) = between(ends, eased));
    }

    fn advance_batch(
        &self,
        world: &mut World,
        hot_data: &mut [HotData],
        index: &mut usize,
        dt: f64,
    ) {
        let key = hot_data[*index].key;
        for hot in &mut hot_data[*index..] {
            if hot.key != key
                || !hot.stays_in_cycle(dt)
                || O::status(world, hot.target) != TargetStatus::Ready
            {
                return;
            }
            let moved = O::edit(world, hot.target, |owner| {
                hot.elapsed += dt;
                let [from, to] = hot.ends.map(V::__unpack);
                *(self.field)(owner) = from.interpolate(to, key.ease.apply(hot.progress()));
            });
            if moved.is_none() {
                return;
            }
            *index += 1;
        }
    }
}
