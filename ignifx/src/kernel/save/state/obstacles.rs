//! What keeps a game from being captured, now or possibly later.

use std::fmt::Display;

use super::{SavedFn, ValueType};
use crate::{Code, ComponentId, Error, World};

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
    pub fn unnamed(
        owner: Option<&str>,
        given_to: &str,
        place: impl Display,
        captures: bool,
    ) -> Self {
        let error = SavedFn::unnamed(given_to, place, captures);
        Self { owner: owner.map(str::to_owned), error }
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

/// What to write in place of a type that is not `Capture`.
fn fix_for(type_name: &str) -> &'static str {
    let mut words = type_name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let fix = words.find_map(|word| match word {
        "dyn" | "fn" => Some("use an enum of the cases that derives `Capture`"),
        "Rc" | "Arc" | "Weak" | "Mutex" | "RwLock" => {
            Some("hold the value itself, and keep what is shared in a resource")
        }
        "Instant" | "SystemTime" => Some("keep the seconds of `cx.time()` instead"),
        _ => None,
    });
    fix.unwrap_or("put `#[derive(Capture)]` on your type, wrap a serde type in `capture::Serde`")
}

pub fn field_obstacles(of: ValueType, owner: &str) -> impl Iterator<Item = Obstacle> {
    of.runtime_fields.iter().filter(|field| !field.is_captured).map(move |field| {
        let fix = fix_for(field.type_name);
        let message = format!(
            "`{}.{}` ({}) is a `{}`, which is not `Capture`; {fix}, or mark the field `#[transient]`",
            of.info.name, field.name, of.info.location, field.type_name
        );
        Obstacle::new(Some(owner), message)
    })
}

pub(super) fn resource_obstacles(of: ValueType) -> impl Iterator<Item = Obstacle> {
    field_obstacles(of, of.saved_name()).filter(move |_| !of.info.survives_restore)
}

impl World {
    /// All that could ever keep a snapshot from being taken, as far as the types show it.
    pub(in crate::kernel) fn foreseen_obstacles(&self) -> Vec<Obstacle> {
        let index = self.function_index();
        let of_kinds = self.kinds.ids().flat_map(|kind| {
            let (of, name) = (self.kinds[kind].component_type, self.kinds[kind].sort_key());
            let closures = index.unnamed.iter().filter(move |it| it.owner == Some(of.rust_type));
            let closures = closures
                .map(move |it| Obstacle::unnamed(Some(name), it.given_to, it.place, it.captures));
            field_obstacles(of.value, name).chain(closures)
        });
        let of_resources = self.catalog.resources.iter().flat_map(|&it| resource_obstacles(it));
        let of_coroutines = crate::kernel::save::coroutines::obstacles::foreseen_obstacles();
        of_kinds.chain(of_resources).chain(of_coroutines).collect()
    }

    /// The saved name of a component's type.
    pub(in crate::kernel) fn owner_name(&self, component: Option<ComponentId>) -> Option<&str> {
        Some(self.kinds[self.record(component?)?.kind].sort_key())
    }
}
