//! Reaching every component of a type or trait.
//!
//! Each type's components come in creation order. Disabled ones are included, and destroyed ones
//! until the destroy flush.

use std::any::TypeId;

use super::calls::short_name;
use crate::kernel::world::storage::Views;
use crate::{
    CallOutcome, CallableMut, Code, ComponentId, ComponentRef, Entity, Error, Result, World,
};

impl World {
    /// Every `T` with its entity. A script that is on the call stack is skipped, with a warning.
    pub fn query<T: ?Sized + 'static>(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.query_except(None)
    }

    /// As [`query`](Self::query), to change them.
    pub fn query_mut<T: ?Sized + 'static>(&mut self) -> impl Iterator<Item = (Entity, &mut T)> {
        self.query_mut_except(None)
    }

    /// A reference to every `T`, busy ones included.
    pub fn query_refs<T: ?Sized + 'static>(&self) -> impl Iterator<Item = ComponentRef<T>> {
        let rows = Views::iter(self.queried::<T>())
            .flat_map(|view| (0..).map_while(|row| view.peek(row, &self.key)));
        rows.filter(|(header, _)| header.is_occupied())
            .map(|(header, _)| ComponentRef::to(Some(self.component_at(header.slot.get()))))
    }

    /// Runs `call` on every running `T`, each with its own context. Those added meanwhile are left
    /// out, and a script that is on the call stack is skipped, with a warning.
    ///
    /// # Errors
    /// The first that `call` returns, IGX-2001 if it panics, and IGX-2003 if calls nest too deeply.
    /// The rest are then not called.
    pub fn call_each<T: ?Sized + 'static>(
        &mut self,
        mut call: impl CallableMut<T, Returns = impl CallOutcome>,
    ) -> Result {
        let newest = self.next_serial;
        for position in 0.. {
            let Some(view) = Views::iter(self.kinds.views.get::<T>()).nth(position) else { break };
            let view = view.clone();
            for row in 0.. {
                // The view is this world's only as long as nobody has swapped that away.
                let Some((header, _)) = view.peek(row, &self.key) else { break };
                let target = self.component_at(header.slot.get());
                if !header.is_occupied() || !self.is_running(target) {
                    continue;
                }
                if self.components[target.0.index].serial >= newest {
                    break;
                }
                if header.is_lent(&self.key) {
                    self.warn_skipped(target);
                } else {
                    self.call_component(target, |it, cx| call(it, cx).finish())?;
                }
            }
        }
        Ok(())
    }

    /// The world's only `T`.
    ///
    /// # Errors
    /// IGX-0201 if there is none, IGX-2005 if there are several, IGX-2002 if it is on the call stack.
    pub fn single<T: ?Sized + 'static>(&self) -> Result<&T> {
        let only = self.single_ref::<T>()?.id();
        self.check_reachable(only)?;
        self.read(only).ok_or_else(|| self.gone_error(only))
    }

    /// The world's only `T`, to change.
    ///
    /// # Errors
    /// As [`single`](Self::single).
    pub fn single_mut<T: ?Sized + 'static>(&mut self) -> Result<&mut T> {
        self.write_or_explain(self.single_ref::<T>()?.id())
    }

    /// The entity of the world's only `T`, as in `cx.world_position(cx.single_entity::<Hero>()?)`.
    ///
    /// # Errors
    /// As [`single_ref`](Self::single_ref).
    pub fn single_entity<T: ?Sized + 'static>(&self) -> Result<Entity> {
        let only = self.single_ref::<T>()?.id();
        self.entity_of(only).ok_or_else(|| self.gone_error(only))
    }

    /// A reference to the world's only `T`. Destroyed ones do not count, and those of a covered
    /// state only if no state above it has one.
    ///
    /// # Errors
    /// IGX-0201 if there is none; IGX-2005 if there are several.
    pub fn single_ref<T: ?Sized + 'static>(&self) -> Result<ComponentRef<T>> {
        let all = || self.query_refs::<T>().filter(|&it| !self.is_destroyed(it));
        let height = |it| self.state_depth_of(self.entity_of(it)).unwrap_or(self.state_depth());
        let highest = (self.state_depth() > 0).then(|| all().map(height).max()).flatten();
        let mut all = all().filter(|&it| highest.is_none_or(|highest| height(it) == highest));
        let first = all.next().ok_or_else(|| self.missing_error::<T>("the world"))?;
        let Some(second) = all.next() else { return Ok(first) };
        let message = format!(
            "there is more than one {}: {} and {}",
            short_name::<T>(),
            self.describe(first.id()),
            self.describe(second.id())
        );
        Err(Error::new(Code::NOT_SINGLE, message))
    }

    #[inline]
    fn queried<T: ?Sized + 'static>(&self) -> Option<&Views<T>> {
        let is_transform = TypeId::of::<T>() == TypeId::of::<crate::Transform>();
        if is_transform && self.kinds.warned_busy.borrow_mut().insert((None, None)) {
            let advice =
                "`Transform` is not a component, so no query finds it; go through `entities()`";
            tracing::warn!(target: "ignifx", "{}: {advice}", Code::MISSING_COMPONENT);
        }
        self.kinds.views.get()
    }

    pub(in crate::kernel::world) fn query_except<T: ?Sized + 'static>(
        &self,
        except: Option<ComponentId>,
    ) -> impl Iterator<Item = (Entity, &T)> {
        let rows = Views::iter(self.queried::<T>())
            .flat_map(|view| (0..).map_while(|row| view.peek(row, &self.key)));
        rows.filter_map(move |(header, value)| {
            if header.is_lent(&self.key) && Some(self.component_at(header.slot.get())) != except {
                self.warn_skipped(self.component_at(header.slot.get()));
            }
            Some((self.tree.entity(header.entity.get()), value?))
        })
    }

    pub(in crate::kernel::world) fn query_mut_except<T: ?Sized + 'static>(
        &mut self,
        except: Option<ComponentId>,
    ) -> impl Iterator<Item = (Entity, &mut T)> {
        // The warnings need the whole world, so they come first. Only a nested call can have any.
        self.queried::<T>();
        if self.in_callback() && (self.nesting.depth > 1 || except.is_none()) {
            self.query_except::<T>(except).for_each(drop);
        }
        for position in 0.. {
            let kinds = self.kinds.views.get::<T>();
            let Some(kind) = kinds.and_then(|views| views.kind_at(position)) else { break };
            self.note_kind_changed(kind);
        }
        let (tree, key) = (&self.tree, self.key.exclusive());
        let rows = Views::iter(self.kinds.views.get::<T>())
            .flat_map(move |view| (0..).map_while(move |row| view.claim(row, key)));
        rows.filter_map(|(header, value)| Some((tree.entity(header.entity.get()), value?)))
    }
}
