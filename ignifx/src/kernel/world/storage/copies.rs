//! Copies of components that are on loan, for the subsystems that read them meanwhile.

use std::any::Any;

use super::KindId;
use crate::{Component, ComponentId, ComponentType, Result, World};

/// Each with its component. Those whose loan has ended are kept to be written over.
type List<T> = Vec<(ComponentId, Box<T>)>;

/// The copies of one type.
pub(in crate::kernel) struct Copies {
    /// A [`List`].
    list: Box<dyn Any>,
    /// Copies a component that is about to be lent.
    pub add: fn(&mut World, KindId, ComponentId) -> Option<()>,
}

impl Copies {
    /// The value that a component had when its present loan began.
    #[cold]
    pub fn get<T: ?Sized + 'static>(&self, component: ComponentId) -> Option<&T> {
        Some(&self.list.downcast_ref::<List<T>>()?.iter().find(|it| it.0 == component)?.1)
    }
}

impl World {
    /// Lets [`get`](Self::get) and a reference's `get` read a `T` that is lent to a callback or a
    /// `call`. They see it as it was when the loan began. It is for the settings of a subsystem
    /// whose methods the borrower may call, and has no effect on a type with callbacks.
    ///
    /// # Errors
    /// IGX-0209 if `T`'s requirements form a cycle.
    pub fn keep_readable<T: Component + Clone>(&mut self) -> Result {
        let kind = self.kinds.install(ComponentType::of::<T>(), &self.key)?;
        // A script's own callbacks borrow it without making a copy.
        if T::INFO.callbacks.is_empty() {
            let empty = || Copies { list: Box::new(List::<T>::new()), add: add::<T> };
            self.kinds[kind].copies.get_or_insert_with(empty);
        }
        Ok(())
    }
}

fn add<T: Component + Clone>(world: &mut World, kind: KindId, lent: ComponentId) -> Option<()> {
    let value: T = world.kinds[kind].any_rows.get(world.record(lent)?.row, &world.key).cloned()?;
    // The first free place comes no later than an older copy of this component, so `get` finds it.
    let list: &List<T> = world.kinds[kind].copies.as_ref()?.list.downcast_ref()?;
    let free = list.iter().position(|it| !world.is_busy(it.0));
    let list: &mut List<T> = world.kinds[kind].copies.as_mut()?.list.downcast_mut()?;
    match free {
        Some(at) => (list[at].0, *list[at].1) = (lent, value),
        None => list.push((lent, Box::new(value))),
    }
    Some(())
}
