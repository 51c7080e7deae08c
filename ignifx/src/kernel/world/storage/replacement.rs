//! Passing type ids on from one type to another.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{ComponentType, KindId, Kinds};
use crate::{Code, Error, Result, World};

/// Who had each id, and what the new type went by.
pub(in crate::kernel) struct EarlierIds(FxHashMap<SmolStr, KindId>, Option<SmolStr>);

impl World {
    /// Has every id of `old` mean `next`. On failure they mean what they did.
    pub(in crate::kernel) fn give_ids(
        &mut self,
        old: KindId,
        next: ComponentType,
    ) -> Result<(KindId, EarlierIds)> {
        let (was, is) = (self.kinds[old].info, next.info());
        if was.role != is.role && !(self.instances_of(old).is_empty()) {
            let message = format!(
                "it has the id of {}, which is a {:?} and in use, so it cannot be a {:?}",
                was.name, was.role, is.role
            );
            return Err(Error::new(Code::BAD_TYPE_ID, message));
        }
        let new = self.kinds.install(next, &self.key)?;
        if self.kinds.needs(new, old) {
            let message = format!("it requires {}, and so would require itself", was.name);
            return Err(Error::new(Code::REQUIRES_CYCLE, message));
        }
        let earlier = EarlierIds(self.kinds.by_type_id.clone(), self.kinds[new].type_id.clone());
        self.kinds.by_type_id.values_mut().filter(|it| **it == old).for_each(|it| *it = new);
        match self.register(next, None) {
            Ok(()) => Ok((new, earlier)),
            Err(error) => {
                self.kinds.take_back_ids(new, earlier);
                Err(error)
            }
        }
    }
}

impl Kinds {
    pub(in crate::kernel) fn take_back_ids(&mut self, from: KindId, earlier: EarlierIds) {
        EarlierIds(self.by_type_id, self[from].type_id) = earlier;
    }

    fn needs(&self, kind: KindId, other: KindId) -> bool {
        self[kind].requires.iter().any(|&it| it == other || self.needs(it, other))
    }

    /// From now on, whatever would have added an `old` unasked adds a `new`.
    pub(in crate::kernel) fn retire(&mut self, old: KindId, new: KindId) {
        for id in self.ids() {
            let kind = &mut self[id];
            let links = kind.requires.iter_mut().chain(&mut kind.replaced_by);
            links.filter(|it| **it == old).for_each(|it| *it = new);
        }
        (self[old].replaced_by, self[new].replaced_by) = (Some(new), None);
    }

    /// The type itself, or the one that has replaced it.
    pub(in crate::kernel) fn current(&self, kind: KindId) -> KindId {
        self[kind].replaced_by.unwrap_or(kind)
    }

    /// The error for using a type that has been replaced, if this one has.
    pub(in crate::kernel) fn replaced_error(&self, kind: KindId) -> Option<Error> {
        let (old, new) = (self[kind].info, self[self[kind].replaced_by?].info);
        let message = format!(
            "{} has been replaced by {} ({}); use that type, or go by uid, type id or trait",
            old.name, new.name, new.location
        );
        Some(Error::new(Code::TYPE_REPLACED, message))
    }
}
