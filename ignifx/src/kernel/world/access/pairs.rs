//! Borrowing two components at once.

use std::any::{Any, TypeId};

use smallvec::SmallVec;

use super::short_name;
use crate::kernel::world::storage::KindId;
use crate::{AsEntity, Code, ComponentId, Ctx, Entity, Error, Result, Transform, World};

/// Where a value is stored. The storage hands out several at once only in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Transform(u32),
    Row(KindId, u32, ComponentId),
}

impl World {
    /// The first `A` of one entity and the first `B` of another, or of the same, both to change.
    /// Either may be a `dyn Trait` or [`Transform`].
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// #[component]
    /// struct Purse {
    ///     gold: u32,
    /// }
    ///
    /// fn rob(cx: &mut Ctx, victim: Entity) -> Result {
    ///     let (mine, theirs) = cx.require_pair_of::<Purse, Purse>(cx.entity(), victim)?;
    ///     mine.gold += std::mem::take(&mut theirs.gold);
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    /// IGX-2010 if the two are the same component, and otherwise as [`require`](Self::require).
    pub fn require_pair_of<A: ?Sized + 'static, B: ?Sized + 'static>(
        &mut self,
        first: impl AsEntity,
        second: impl AsEntity,
    ) -> Result<(&mut A, &mut B)> {
        let places = [self.place_of::<A>(first)?, self.place_of::<B>(second)?];
        Ok(self.claim_pairs(&[places])?.next().expect("both exist and are not busy"))
    }

    /// Every entity that has an `A` and a `B`, with the first of each, both to change. Either may
    /// be a `dyn Trait` or [`Transform`]. They come in the order of [`query`](Self::query) for the
    /// first that is not `Transform`. A script that is on the call stack is skipped, with a warning.
    ///
    /// # Errors
    /// IGX-2010 if `A` and `B` are one type, or are the same component on some entity.
    pub fn query_pair_mut<A: ?Sized + 'static, B: ?Sized + 'static>(
        &mut self,
    ) -> Result<impl Iterator<Item = (Entity, &mut A, &mut B)>> {
        if TypeId::of::<A>() == TypeId::of::<B>() {
            return Err(asked_twice(short_name::<A>()));
        }
        let candidates = if is_transform::<A>() { self.owners::<B>() } else { self.owners::<A>() };
        let (entities, places): (Vec<_>, Vec<_>) = (candidates.into_iter())
            .filter(|&entity| self.has::<A>(entity) && self.has::<B>(entity))
            .filter_map(|it| Some((it, [self.free_place::<A>(it)?, self.free_place::<B>(it)?])))
            .unzip();
        let pairs = self.claim_pairs(&places)?;
        Ok(entities.into_iter().zip(pairs).map(|(entity, (a, b))| (entity, a, b)))
    }

    /// Each entity that has a `T`, once.
    fn owners<T: ?Sized + 'static>(&self) -> Vec<Entity> {
        let owner = |it| self.entity_of(it).filter(|&entity| self.find::<T>(entity) == Some(it));
        self.query_refs::<T>().filter_map(owner).collect()
    }

    /// As `place_of`, but a busy script is only warned of.
    fn free_place<T: ?Sized + 'static>(&self, entity: Entity) -> Option<Place> {
        self.get::<T>(entity).and_then(|_| self.place_of::<T>(entity).ok())
    }

    fn place_of<T: ?Sized + 'static>(&self, entity: impl AsEntity) -> Result<Place> {
        let entity = self.existing(entity)?;
        if is_transform::<T>() {
            return Ok(Place::Transform(entity.0.index));
        }
        let component = self.choose_or_explain::<T>(entity)?;
        self.check_is::<T>(component)?;
        let record = &self.components[component.0.index];
        Ok(Place::Row(record.kind, record.row, component))
    }

    /// Borrows all the values, each of which exists and is not busy.
    fn claim_pairs<'w, A: ?Sized + 'static, B: ?Sized + 'static>(
        &'w mut self,
        pairs: &[[Place; 2]],
    ) -> Result<impl Iterator<Item = (&'w mut A, &'w mut B)> + use<'w, A, B>> {
        let mut order: SmallVec<[_; 2]> = pairs.as_flattened().iter().copied().zip(0..).collect();
        order.sort_unstable();
        if let Some(twice) = order.windows(2).find(|it| it[0].0 == it[1].0) {
            return Err(asked_twice(&self.describe_place(twice[0].0)));
        }
        for &(place, _) in &order {
            match place {
                Place::Transform(index) => _ = self.transforms.local_mut(index),
                Place::Row(.., component) => self.note_changed(component),
            }
        }
        let mut claimed: SmallVec<[_; 1]> = pairs.iter().map(|_| (None, None)).collect();
        let (views, key) = (&self.kinds.views, self.key.exclusive());
        let (mut transforms, mut passed) = (self.transforms.touched_mut().iter_mut(), 0);
        for (place, position) in order {
            let ((a, b), is_first) = (&mut claimed[position / 2], position % 2 == 0);
            match place {
                Place::Transform(index) => {
                    let skipped = index - std::mem::replace(&mut passed, index + 1);
                    match transforms.nth(skipped as usize) {
                        transform if is_first => *a = transform.and_then(cast),
                        transform => *b = transform.and_then(cast),
                    }
                }
                Place::Row(kind, row, _) if is_first => *a = views.claim(kind, row, key),
                Place::Row(kind, row, _) => *b = views.claim(kind, row, key),
            }
        }
        Ok(claimed.into_iter().map(|(a, b)| a.zip(b).expect("each is claimed once, in order")))
    }

    fn describe_place(&self, place: Place) -> String {
        match place {
            Place::Row(.., component) => self.describe(component),
            Place::Transform(index) => {
                format!("Transform on {:?}", self.name(self.tree.entity(index)).unwrap_or_default())
            }
        }
    }
}

impl Ctx<'_> {
    /// The entity's first `A` and its first `B`, both to change:
    /// `let (health, armour) = cx.require_pair::<Health, Armour>()?`.
    ///
    /// # Errors
    /// As [`World::require_pair_of`].
    pub fn require_pair<A: ?Sized + 'static, B: ?Sized + 'static>(
        &mut self,
    ) -> Result<(&mut A, &mut B)> {
        self.require_pair_of(self.entity(), self.entity())
    }
}

fn is_transform<T: ?Sized + 'static>() -> bool {
    TypeId::of::<T>() == TypeId::of::<Transform>()
}

/// The transform as a `T`, if that is what `T` is.
fn cast<T: ?Sized + 'static>(transform: &mut Transform) -> Option<&mut T> {
    let same: fn(&mut Transform) -> &mut Transform = |transform| transform;
    Some((&same as &dyn Any).downcast_ref::<fn(&mut Transform) -> &mut T>()?(transform))
}

#[cold]
fn asked_twice(what: &str) -> Error {
    let message = format!("{what} is asked for as both halves of a pair; borrow it once");
    Error::new(Code::BORROWED_TWICE, message)
}
