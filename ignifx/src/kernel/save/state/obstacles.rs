//! What keeps a game from being captured, now or possibly later.

use std::fmt::Display;

use super::ValueType;
use super::functions::Functions;
use crate::kernel::world::{KindId, World};
use crate::{Code, ComponentId, Error, Failure, FailureSource};

/// Something that a snapshot had to leave out.
pub(in crate::kernel) struct Obstacle {
    /// The saved name of the component or resource that has it.
    pub owner: Option<String>,
    pub error: Error,
}

impl Obstacle {
    /// `message` names the thing, its place in the source, and the fix.
    pub fn new(owner: Option<&str>, message: impl Into<String>) -> Self {
        Self { owner: owner.map(str::to_owned), error: Error::new(Code::NOT_CAPTURED, message) }
    }

    /// A field whose type is `Capture`, but not the value that it holds now.
    pub fn of_field(owner: &str, error: Error) -> Self {
        Self { owner: Some(owner.to_owned()), error }
    }

    /// A closure, or a function with no saved name, that `place` gave to the method `given_to`.
    pub fn unnamed(owner: Option<&str>, given_to: &str, place: impl Display) -> Self {
        let otherwise = match given_to {
            "connect" | "subscribe" => ", or connect to `source.transient()`",
            _ => "",
        };
        let message = format!(
            "the function given to `{given_to}` at {place} has no name that a save could find it by; \
             use one of a `#[script]` impl, or a `#[saved]` one{otherwise}"
        );
        Self::new(owner, message)
    }

    /// One error that lists them, if there are any.
    pub fn refuse(obstacles: &[Self]) -> crate::Result {
        let mut messages: Vec<&str> = obstacles.iter().map(|it| it.error.message()).collect();
        messages.sort_unstable();
        messages.dedup();
        match messages[..] {
            [] => Ok(()),
            [_] => Err(obstacles[0].error.clone()),
            _ => {
                let (count, list) = (messages.len(), messages.join("\n  "));
                let message = format!("{count} things cannot be captured:\n  {list}");
                Err(Error::new(Code::NOT_CAPTURED, message))
            }
        }
    }
}

pub fn field_obstacles(of: ValueType, owner: &str) -> impl Iterator<Item = Obstacle> {
    of.runtime_fields.iter().filter(|field| !field.is_captured).map(move |field| {
        let message = format!(
            "`{}.{}` ({}) is a `{}`, which is not `Capture`; derive that for the type, or mark the \
             field `#[transient]`",
            of.info.name, field.name, of.info.location, field.type_name
        );
        Obstacle::new(Some(owner), message)
    })
}

fn resource_obstacles(of: ValueType) -> impl Iterator<Item = Obstacle> {
    field_obstacles(of, of.saved_name()).filter(move |_| !of.info.survives_restore)
}

impl World {
    /// All that could ever keep a snapshot from being taken, as far as the types show it.
    pub(in crate::kernel) fn foreseen_obstacles(&self) -> Vec<Obstacle> {
        let of_kinds = self.kinds.ids().flat_map(|kind| self.kind_obstacles(kind));
        let of_resources = self.catalog.resources.iter().flat_map(|&it| resource_obstacles(it));
        let of_coroutines = crate::kernel::save::coroutines::obstacles::foreseen_obstacles();
        of_kinds.chain(of_resources).chain(of_coroutines).collect()
    }

    fn kind_obstacles(&self, kind: KindId) -> Vec<Obstacle> {
        let (kind, mut functions) = (&self.kinds[kind], Functions::default());
        (kind.component_type.functions)(&mut functions);
        let closures = functions.closures.iter();
        let closures = closures.map(|it| Obstacle::unnamed(Some(kind.sort_key()), it.0, &it.1));
        field_obstacles(kind.component_type.value, kind.sort_key()).chain(closures).collect()
    }

    /// Under `require_saveable`, refuses the start of a game whose types show an obstacle.
    pub(in crate::kernel) fn check_saveable(&mut self) -> crate::Result {
        if !self.catalog.is_strict {
            return Ok(());
        }
        let kinds = self.kinds.ids().map(|kind| self.kinds[kind].component_type.rust_type);
        self.catalog.checked =
            kinds.chain(self.catalog.resources.iter().map(|it| it.rust_type)).collect();
        Obstacle::refuse(&self.foreseen_obstacles())
    }

    /// What is wrong with the types that have come into use since the last call, such as generic ones.
    fn check_new_types(&mut self) -> Vec<Error> {
        let mut errors = Vec::new();
        let counts = (self.kinds.ids().count(), self.resource_count(), self.saving.replacements);
        if std::mem::replace(&mut self.catalog.checked_at, counts) == counts {
            return errors;
        }
        for kind in self.kinds.ids() {
            if self.catalog.checked.insert(self.kinds[kind].component_type.rust_type) {
                errors.extend(self.check_kind_is_found(kind).err());
                errors.extend(self.kind_obstacles(kind).into_iter().map(|it| it.error));
            }
        }
        for resource in self.resource_types() {
            if self.catalog.checked.insert(resource.rust_type) && !resource.info.survives_restore {
                errors.extend(self.check_resource_is_found(resource).err());
                errors.extend(resource_obstacles(resource).map(|it| it.error));
            }
        }
        errors
    }

    /// The saved name of a component's type.
    pub(in crate::kernel) fn owner_name(&self, component: Option<ComponentId>) -> Option<&str> {
        Some(self.kinds[self.record(component?)?.kind].sort_key())
    }

    /// Under `require_saveable`, has something that would hold up a snapshot reported at the next
    /// frame boundary, whether or not it lasts until then.
    #[inline]
    pub(in crate::kernel) fn note_uncaptured(&self, obstacle: impl FnOnce() -> Obstacle) {
        if self.catalog.is_strict {
            let failure = Failure::new(FailureSource::Save, "require_saveable", obstacle().error);
            let failure = Failure { component: self.running_script(), ..failure };
            self.catalog.violations.borrow_mut().push(failure);
        }
    }

    #[inline]
    pub(in crate::kernel) fn report_uncaptured(&mut self) {
        if self.catalog.is_strict {
            self.report_violations();
        }
    }

    fn report_violations(&mut self) {
        for error in self.check_new_types().into_iter().chain(self.assets().take_unsaveable()) {
            self.note_uncaptured(|| Obstacle { owner: None, error });
        }
        self.catalog.violations.take().into_iter().for_each(|failure| self.report(failure));
    }
}
