//! The component types that a world knows.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::cell::{Addresses, AnyRows, Header, Key, Rows};
use super::copies::Copies;
use super::view::ViewTable;
use super::{Column, Traits};
use crate::kernel::save::state::support::Functions;
use crate::kernel::save::state::{ColumnType, ValueType};
use crate::kernel::world::dispatch::Dispatcher;
use crate::kernel::world::watch::MAX_WATCHERS;
use crate::schema::Reflect;
use crate::{Callbacks, Code, Component, ComponentId, Entity, Error, Result, TypeInfo, World};

/// A component type as a value.
#[derive(Clone, Copy)]
pub struct ComponentType {
    pub(super) info: &'static TypeInfo,
    pub(in crate::kernel) rust_type: TypeId,
    pub(in crate::kernel) rust_name: fn() -> &'static str,
    requires: &'static [fn() -> ComponentType],
    pub(in crate::kernel) on_hot_reload: Option<crate::kernel::world::ReloadHook>,
    siblings: crate::kernel::world::Siblings,
    /// Adds a value of the type to an entity.
    pub(in crate::kernel) add_boxed: fn(&mut World, Entity, Box<dyn Any>) -> Result<ComponentId>,
    make_default: fn() -> Box<dyn Reflect>,
    make_column: fn(KindId, &Key, &mut ViewTable) -> NewColumn,
    pub(in crate::kernel) value: ValueType,
    pub(in crate::kernel) column: ColumnType,
    pub(in crate::kernel) functions: fn(&mut Functions),
}

struct NewColumn {
    column: Rc<dyn Column>,
    any_rows: AnyRows,
    dispatchers: [Dispatcher; 3],
    /// The types and traits that it can be seen as.
    viewable_as: Vec<TypeId>,
    with_siblings: Callbacks,
}

impl ComponentType {
    /// The value for `T`.
    pub const fn of<T: Component>() -> Self {
        Self {
            info: T::INFO,
            rust_type: TypeId::of::<T>(),
            rust_name: std::any::type_name::<T>,
            requires: T::__REQUIRES,
            siblings: T::__SIBLINGS,
            on_hot_reload: T::__ON_HOT_RELOAD,
            add_boxed: |world, entity, value| {
                let value = value.downcast::<T>().map_or_else(|_| T::default(), |value| *value);
                world.add(entity, value).map(ComponentId::from)
            },
            make_default: || Box::new(T::default()),
            make_column: make_column::<T>,
            value: ValueType::of::<T>(T::INFO),
            column: ColumnType::of::<T>(),
            functions: T::__FUNCTIONS,
        }
    }

    /// A value at its defaults, outside any world.
    pub fn make_default(self) -> Box<dyn Reflect> {
        (self.make_default)()
    }

    /// The type's id, options and schema.
    pub fn info(self) -> &'static TypeInfo {
        self.info
    }

    /// The types named in its `requires(..)`, and then those that it takes as siblings.
    pub fn requires(self) -> impl Iterator<Item = Self> {
        let all = move || self.requires.iter().chain(self.siblings.iter().flatten()).map(|it| it());
        let is_first = move |(at, next): &(usize, Self)| !all().take(*at).any(|it| it == *next);
        all().enumerate().filter(is_first).map(|(_, required)| required)
    }
}

impl PartialEq for ComponentType {
    fn eq(&self, other: &Self) -> bool {
        self.rust_type == other.rust_type
    }
}

impl Eq for ComponentType {}

impl std::hash::Hash for ComponentType {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.rust_type.hash(state);
    }
}

impl fmt::Debug for ComponentType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((self.rust_name)())
    }
}

fn make_column<T: Component>(kind: KindId, key: &Key, table: &mut ViewTable) -> NewColumn {
    let rows = Rc::new(Rows::<T>::new(key));
    let mut traits = Traits { kind, rows: &rows, table, declared: Vec::new() };
    traits.add_inlined::<T>(|value| value, |value| value);
    traits.add_inlined::<dyn Reflect>(|value| value, |value| value);
    T::__implements(&mut traits);
    NewColumn {
        viewable_as: traits.declared,
        with_siblings: T::__WITH_SIBLINGS,
        any_rows: AnyRows::new(&rows),
        dispatchers: Dispatcher::all(&rows),
        column: rows,
    }
}

/// A component type's number in one world. It depends on which types exist, so it is never stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::kernel) struct KindId(u32);

impl KindId {
    /// Names no type.
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The type whose column has this number in [`Addresses`].
    #[inline]
    pub fn of_column(number: u32) -> Self {
        Self(number)
    }
}

/// A component type as installed in one world.
pub(in crate::kernel) struct Kind {
    pub component_type: ComponentType,
    pub info: &'static TypeInfo,
    /// The id that files use, once the type is registered.
    pub type_id: Option<SmolStr>,
    pub requires: Vec<KindId>,
    /// The type that a hot reload has put in its place.
    pub replaced_by: Option<KindId>,
    pub column: Rc<dyn Column>,
    /// The column again, for quick look-ups.
    pub any_rows: AnyRows,
    /// How many of the column's rows are vacant.
    pub vacant: u32,
    /// The watchers that follow this type, one bit each.
    pub watchers: u8,
    /// Present if it stays readable while it is lent.
    pub copies: Option<Copies>,
    /// Its callbacks that take a sibling.
    pub with_siblings: Callbacks,
    viewable_as: Vec<TypeId>,
}

impl Kind {
    /// Whether this is the type `target`, or implements the trait `target`.
    #[inline]
    pub fn is_a(&self, target: TypeId) -> bool {
        self.viewable_as.contains(&target)
    }

    pub fn rows<T: Component>(&self) -> Option<&Rows<T>> {
        (&*self.column as &dyn Any).downcast_ref()
    }

    /// The rows that hold a component, with their headers.
    pub fn headers(&self) -> impl Iterator<Item = (u32, &Header)> {
        let rows = (0..self.column.len()).filter_map(|row| Some((row, self.any_rows.header(row)?)));
        rows.filter(|(_, header)| header.is_occupied())
    }

    /// A key that sorts types the same way in every build.
    pub fn sort_key(&self) -> &str {
        self.type_id.as_deref().unwrap_or_else(|| (self.component_type.rust_name)())
    }
}

#[derive(Default)]
pub(in crate::kernel) struct Kinds {
    kinds: Vec<Kind>,
    by_rust_type: FxHashMap<TypeId, KindId>,
    /// Current and old ids of the registered types.
    pub(super) by_type_id: FxHashMap<SmolStr, KindId>,
    pub views: ViewTable,
    /// It has no component that is destroyed, and must be told when a row moves.
    pub addresses: Addresses,
    /// For each `UpdatePhase`, by kind. They are shared, for a pass to keep while it runs.
    pub dispatchers: [Rc<Vec<Dispatcher>>; 3],
    /// For each watcher, the callbacks whose types it follows.
    pub watched_callbacks: [Callbacks; MAX_WATCHERS],
    /// The pairs of a busy type and the type that asked for it, which have had their warning.
    pub warned_busy: RefCell<FxHashSet<(Option<KindId>, Option<KindId>)>>,
}

impl Kinds {
    pub fn ids(&self) -> impl Iterator<Item = KindId> + use<> {
        (0..self.kinds.len() as u32).map(KindId)
    }

    /// The registered type that has, or once had, this id.
    pub fn by_type_id(&self, type_id: &str) -> Option<KindId> {
        self.by_type_id.get(type_id).copied()
    }

    #[inline]
    pub fn by_rust_type(&self, rust_type: TypeId) -> Option<KindId> {
        self.by_rust_type.get(&rust_type).copied()
    }

    /// Gives the type and all that it requires a column each, unless they have one. This alone
    /// lets code add the type; files need it registered too.
    pub fn install(&mut self, component_type: ComponentType, key: &Key) -> Result<KindId> {
        if let Some(kind) = self.by_rust_type(component_type.rust_type) {
            return Ok(kind);
        }
        self.refuse_cycle(component_type, &mut Vec::new())?;
        let install = |required| self.install(required, key).map(|it| self.current(it));
        let requires = component_type.requires().map(install).collect::<Result<_>>()?;
        let id = KindId(self.kinds.len() as u32);
        let NewColumn { column, any_rows, dispatchers, viewable_as, with_siblings } =
            (component_type.make_column)(id, key, &mut self.views);
        for (all, dispatcher) in self.dispatchers.iter_mut().zip(dispatchers) {
            Rc::make_mut(all).push(dispatcher);
        }
        self.addresses.add_column(any_rows.clone());
        let info = component_type.info;
        let watched = self.watched_callbacks.iter().enumerate();
        let watchers =
            watched.map(|(bit, it)| u8::from(it.intersects(info.callbacks)) << bit).sum();
        self.kinds.push(Kind {
            component_type,
            info,
            type_id: None,
            requires,
            replaced_by: None,
            column,
            any_rows,
            vacant: 0,
            watchers,
            copies: None,
            with_siblings,
            viewable_as,
        });
        self.by_rust_type.insert(component_type.rust_type, id);
        Ok(id)
    }

    fn refuse_cycle(&self, next: ComponentType, path: &mut Vec<ComponentType>) -> Result {
        if self.by_rust_type.contains_key(&next.rust_type) {
            return Ok(());
        }
        if let Some(start) = path.iter().position(|seen| seen.rust_type == next.rust_type) {
            let cycle = path[start..].iter().chain([&next]).map(|step| step.info.name);
            let cycle = cycle.collect::<Vec<_>>().join(" requires ");
            let message = format!(
                "{cycle}; take one of them out of its `requires(..)`, or take that sibling as an `Option`"
            );
            return Err(Error::new(Code::REQUIRES_CYCLE, message).at(next.info.location));
        }
        path.push(next);
        next.requires().try_for_each(|required| self.refuse_cycle(required, path))?;
        path.pop();
        Ok(())
    }
}

impl Index<KindId> for Kinds {
    type Output = Kind;

    #[inline]
    fn index(&self, kind: KindId) -> &Kind {
        &self.kinds[kind.0 as usize]
    }
}

impl IndexMut<KindId> for Kinds {
    #[inline]
    fn index_mut(&mut self, kind: KindId) -> &mut Kind {
        &mut self.kinds[kind.0 as usize]
    }
}
