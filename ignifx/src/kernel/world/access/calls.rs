//! Calling into another script, and what to say when it is out of reach.

use std::any::{TypeId, type_name};

use crate::kernel::world::{AsEntity, Ctx, World, guard};
use crate::{CallOutcome, Callable, Code, ComponentId, Error, Result};

impl World {
    /// Runs `call` on the entity's first `T`, at once and with that script's own context. Like
    /// [`get_mut`](Self::get_mut), it reaches one that is disabled, or destroyed and not yet flushed.
    /// `call` returns nothing or a [`Result`].
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// trait Damageable {
    ///     fn hit(&mut self, cx: &mut Ctx, amount: i32);
    /// }
    ///
    /// fn shoot(cx: &mut Ctx, other: Entity) -> Result {
    ///     cx.call::<dyn Damageable>(other, |target, cx| target.hit(cx, 10))
    /// }
    /// ```
    ///
    /// # Errors
    /// IGX-0201 if the entity has no `T`, IGX-2002 if it is on the call stack, IGX-0101 if the
    /// entity is gone, IGX-2003 if calls nest too deeply, and IGX-2001 if `call` panics. An error
    /// that `call` returns keeps its code, and gains the name of the script.
    pub fn call<T: ?Sized + 'static>(
        &mut self,
        entity: impl AsEntity,
        call: impl Callable<T, Returns = impl CallOutcome>,
    ) -> Result {
        self.try_ask(entity, |target, cx| call(target, cx).finish())
    }

    /// As [`call`](Self::call), for a closure with a value: `cx.ask::<Door, _>(door, Door::toggle)`.
    ///
    /// # Errors
    /// As `call`.
    pub fn ask<T: ?Sized + 'static, R>(
        &mut self,
        entity: impl AsEntity,
        call: impl FnOnce(&mut T, &mut Ctx) -> R,
    ) -> Result<R> {
        self.try_ask(entity, |target, cx| Ok(call(target, cx)))
    }

    /// As [`call`](Self::call), for a closure whose value comes in a [`Result`]:
    /// `let change = cx.try_ask::<Shop, _>(shop, |it, cx| it.sell(cx, 5))?`.
    ///
    /// # Errors
    /// As `call`.
    pub fn try_ask<T: ?Sized + 'static, R>(
        &mut self,
        entity: impl AsEntity,
        call: impl FnOnce(&mut T, &mut Ctx) -> Result<R>,
    ) -> Result<R> {
        let target = self.choose_or_explain::<T>(self.existing(entity)?)?;
        self.call_component(target, call)
    }

    pub(in crate::kernel) fn call_component<T: ?Sized + 'static, R>(
        &mut self,
        target: ComponentId,
        call: impl FnOnce(&mut T, &mut Ctx) -> Result<R>,
    ) -> Result<R> {
        self.check_is::<T>(target)?;
        let result = self.nested(|world| {
            let result = world.guard_as(target, |world| world.lend(target, call)?);
            let result = result.map_err(|it| world.blame(target, it));
            world.after_return(target);
            result
        });
        result.unwrap_or_else(|| Err(guard::too_deep()))
    }

    #[cold]
    fn blame(&self, target: ComponentId, error: Error) -> Error {
        // Runaway recursion would name a script at each of its levels.
        if error.code() == Code::NESTED_TOO_DEEPLY {
            return error;
        }
        error.at(format!("calling {}", self.describe(target)))
    }

    /// Lends a component and its own context to `visit`. The caller supplies the guard, and calls
    /// `after_return` afterwards.
    pub(in crate::kernel) fn lend<T: ?Sized + 'static, R>(
        &mut self,
        target: ComponentId,
        visit: impl FnOnce(&mut T, &mut Ctx) -> R,
    ) -> Result<R> {
        self.note_changed(target);
        self.lend_unnoted(target, visit)
    }

    /// As `lend`, without telling the component's watchers.
    pub(super) fn lend_unnoted<T: ?Sized + 'static, R>(
        &mut self,
        target: ComponentId,
        visit: impl FnOnce(&mut T, &mut Ctx) -> R,
    ) -> Result<R> {
        let (mut visit, mut value) = (Some(visit), None);
        if let Some(&record) = self.record(target)
            && let Some(view) = self.kinds.views.get::<T>().and_then(|it| it.of(record.kind))
        {
            let view = view.clone();
            if let Some(copies) = &self.kinds[record.kind].copies {
                (copies.add)(self, record.kind, target);
            }
            view.lend(record.row, self, &mut |target, cx| {
                value = visit.take().map(|visit| visit(target, cx));
            });
        }
        value.ok_or_else(|| self.check_is::<T>(target).err().unwrap_or_else(empty_reference::<T>))
    }

    /// Checks that the component exists, is not busy, and is a `T`.
    pub(super) fn check_is<T: ?Sized + 'static>(&self, component: ComponentId) -> Result {
        self.check_reachable(component)?;
        if self.kinds[self.components[component.0.index].kind].is_a(TypeId::of::<T>()) {
            return Ok(());
        }
        Err(self.wrong_type_error::<T>(component))
    }

    #[cold]
    pub(in crate::kernel::world) fn wrong_type_error<T: ?Sized + 'static>(
        &self,
        component: ComponentId,
    ) -> Error {
        let message = format!("{} is not a {}", self.describe(component), short_name::<T>());
        self.missing_or_replaced::<T>(message)
    }

    /// IGX-0201 with this message, unless a hot reload has replaced `T`.
    fn missing_or_replaced<T: ?Sized + 'static>(&self, message: String) -> Error {
        let kind = self.kinds.by_rust_type(TypeId::of::<T>());
        let replaced = kind.and_then(|kind| self.kinds.replaced_error(kind));
        replaced.unwrap_or_else(|| Error::new(Code::MISSING_COMPONENT, message))
    }

    pub(super) fn check_reachable(&self, component: ComponentId) -> Result {
        match self.record(component) {
            None => Err(self.gone_error(component)),
            Some(_) if self.is_busy(component) => Err(self.busy_error(component)),
            Some(_) => Ok(()),
        }
    }

    #[cold]
    fn busy_error(&self, busy: ComponentId) -> Error {
        let name = self.describe(busy);
        let message = match self.running_script().filter(|&requester| requester != busy) {
            Some(requester) if !self.is_script(busy) => format!(
                "{name} is lent as a sibling or to a `call`, so {} cannot reach it; use that \
                 parameter, pass what is needed as an argument, or use `defer`",
                self.describe(requester)
            ),
            Some(requester) => format!(
                "{name} is busy further up the call stack, so {} cannot reach it; pass what is \
                 needed as an argument, or use a signal or `defer`",
                self.describe(requester)
            ),
            None => format!(
                "{name} is busy: it is the running script, so use `self`, or `others` to iterate"
            ),
        };
        Error::new(Code::BUSY, message)
    }

    /// Warns, once for each pair of types, that a look-up passed over a busy script.
    #[cold]
    pub(super) fn warn_skipped(&self, busy: ComponentId) {
        let kind_of = |component| self.record(component).map(|record| record.kind);
        let pair = (kind_of(busy), self.running_script().and_then(kind_of));
        if self.kinds.warned_busy.borrow_mut().insert(pair) {
            tracing::warn!(target: "ignifx", "{}", self.busy_error(busy).at("skipped"));
        }
    }

    #[cold]
    pub(super) fn missing_error<T: ?Sized + 'static>(&self, place: &str) -> Error {
        let hint = match self.kinds.views.get::<T>() {
            Some(_) => "add one, or name it in `requires(..)`",
            None => "no known component is that type or names it in `implements(..)`",
        };
        self.missing_or_replaced::<T>(format!("{place} has no {}; {hint}", short_name::<T>()))
    }
}

#[cold]
pub(super) fn empty_reference<T: ?Sized>() -> Error {
    let name = short_name::<T>();
    let message =
        format!("the reference to a {name} is empty: it was never set, or its target is gone");
    Error::new(Code::MISSING_COMPONENT, message)
}

/// A type's name without its module path.
pub(in crate::kernel) fn short_name<T: ?Sized>() -> &'static str {
    let full = type_name::<T>();
    let path = &full[..full.find('<').unwrap_or(full.len())];
    &full[path.rfind("::").map_or(0, |colons| colons + 2)..]
}
