//! The types and functions that a save game can name.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use super::ValueType;
use super::functions::FunctionIndex;
use super::kept::Kept;
use super::watch::Watch;
use crate::capture::{find_by_alias, find_by_path};
use crate::kernel::world::{KindId, World};
use crate::{Code, Error, Result};

#[derive(Default)]
pub(in crate::kernel) struct Catalog {
    /// How many component types the app had once it was built, as it will in any other process.
    kinds_at_build: Option<usize>,
    pub resources: Vec<ValueType>,
    /// The resources that the builder gave a value.
    pub configured: Vec<TypeId>,
    pub(super) functions: RefCell<FunctionIndex>,
    pub watch: Watch,
    /// During `replace_types`, the old type and the new one.
    pub replacement: Option<[KindId; 2]>,
    pub(super) new_requirements: Vec<(KindId, KindId)>,
    pub(super) kept: Rc<Kept>,
}

impl Catalog {
    pub fn add_resource(&mut self, resource: ValueType) {
        if self.resources.iter().all(|known| known.rust_type != resource.rust_type) {
            self.resources.push(resource);
        }
    }
}

fn find_by_rust_name<T, I: Iterator<Item = (T, ValueType)>>(
    name: &str,
    all: impl Fn() -> I,
) -> Option<T> {
    find_by_path(name, all().map(|(it, of)| (it, (of.rust_name)()))).or_else(|| {
        find_by_alias(name, all().map(|(it, of)| (it, (of.rust_name)(), of.info.aliases)))
    })
}

fn unregistered(name: &str, method: &str) -> Error {
    let message =
        format!("a new process could not find the type `{name}`; make it known with {method}");
    Error::new(Code::NOT_CAPTURED, message)
}

impl World {
    /// Notes which types the app has by itself. Any that comes later is unknown to a new process.
    pub(in crate::kernel) fn settle_catalog(&mut self) {
        self.catalog.kinds_at_build = Some(self.kinds.ids().count());
        for resource in self.resource_types() {
            self.catalog.add_resource(resource);
        }
    }

    /// Checks that a new process would find this component type by the name that a save gives it.
    pub(super) fn check_kind_is_found(&self, kind: KindId) -> Result {
        let name = self.kinds[kind].sort_key();
        let is_found = self.is_known_at_build(kind) && self.kind_named(name) == Some(kind);
        is_found.then_some(()).ok_or_else(|| unregistered(name, "`AppBuilder::register_as`"))
    }

    /// As [`check_kind_is_found`](Self::check_kind_is_found).
    pub(super) fn check_resource_is_found(&self, resource: ValueType) -> Result {
        let name = resource.saved_name();
        let found = self.resource_named(name).filter(|it| it.rust_type == resource.rust_type);
        found.map(drop).ok_or_else(|| unregistered(name, "`AppBuilder::resource`"))
    }

    pub(super) fn is_known_at_build(&self, kind: KindId) -> bool {
        // One that has replaced such a type is found by the same name.
        let stands_for =
            |count| self.kinds.ids().take(count).any(|it| self.kinds.current(it) == kind);
        self.catalog.kinds_at_build.is_none_or(|count| kind.index() < count || stands_for(count))
    }

    /// The component type that a save game means by `name`.
    pub(in crate::kernel) fn kind_named(&self, name: &str) -> Option<KindId> {
        let all = || self.kinds.ids().map(|id| (id, self.kinds[id].component_type.value));
        self.kinds.by_type_id(name).or_else(|| find_by_rust_name(name, all))
    }

    /// The resource type that a save game means by `name`.
    pub(in crate::kernel) fn resource_named(&self, name: &str) -> Option<ValueType> {
        let all = self.catalog.resources.iter().copied();
        let has_id =
            |it: &ValueType| it.info.type_id == Some(name) || it.info.old_ids.contains(&name);
        let by_id = all.clone().find(has_id);
        by_id.or_else(|| find_by_rust_name(name, || all.clone().map(|it| (it, it))))
    }
}
