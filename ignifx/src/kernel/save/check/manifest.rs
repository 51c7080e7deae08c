//! All that a save of one build can hold.

use std::collections::BTreeMap;

use crate::World;
use crate::capture::{Definitions, Loader, Shape, Shapes, Tolerance};
use crate::kernel::save::coroutines::dry_run;
use crate::kernel::save::state::{FunctionName, ValueType};

pub(in crate::kernel) type Fields = Vec<(String, Shape)>;

/// Everything is sorted by name, since link order varies between builds.
#[derive(Default)]
pub(super) struct Manifest {
    pub game: Option<String>,
    pub types: BTreeMap<String, Type>,
    /// The sort of each: `handler`, `work`, `easing` or `other`.
    pub functions: BTreeMap<FunctionName, String>,
    pub subsystems: BTreeMap<String, Subsystem>,
    pub coroutines: BTreeMap<FunctionName, Coroutine>,
    pub shapes: Definitions,
    /// What each save says of its build, by which renames are matched.
    pub build: String,
}

pub(super) struct Type {
    pub role: Role,
    pub version: u32,
    pub fields: Fields,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Component,
    Resource,
    /// A resource that is in no save game, but can be saved alone.
    Persistent,
}

#[derive(Default)]
pub(super) struct Subsystem {
    /// The engine answers for the state of its own.
    pub state: Option<Shape>,
    /// What its state can name in the game's code, such as the fields that tweens move.
    pub names: Vec<Vec<String>>,
}

#[derive(Default)]
pub(in crate::kernel) struct Coroutine {
    /// Its function's name, with no path.
    pub function: String,
    /// Otherwise it gives a value, and is only ever yielded.
    pub can_start: bool,
    pub outline: String,
    pub arguments: Fields,
    /// By their numbers. Those at which it cannot be saved are left out.
    pub yields: BTreeMap<u32, Yield>,
}

pub(in crate::kernel) struct Yield {
    /// A checkpoint has none.
    pub wait: Option<Shape>,
    pub locals: Fields,
}

impl Manifest {
    /// It runs each type's `Default`, so needs a guard.
    pub fn of(world: &World) -> Self {
        let loader = &mut Loader::new(world, Tolerance::default());
        let components = world.kinds.ids().filter(|&id| world.kinds.current(id) == id);
        let components = components
            .map(|id| &world.kinds[id])
            .map(|kind| (kind.sort_key(), (Role::Component, kind.component_type.value)));
        let resources = world.catalog.resources.iter().map(|&it| {
            let role = if it.info.survives_restore { Role::Persistent } else { Role::Resource };
            (it.saved_name(), (role, it))
        });
        let all: BTreeMap<_, (Role, ValueType)> = components.chain(resources).collect();

        let mut manifest = Self {
            game: world.saving.game_id.clone(),
            functions: world.saved_functions(None),
            build: world.manifest().to_string(),
            ..Self::default()
        };
        for (name, (role, of)) in all.into_iter().filter(|(_, (_, of))| !of.is_built_in()) {
            let (version, fields) = (of.info.schema_version, of.field_shapes(loader));
            manifest.types.insert(name.to_owned(), Type { role, version, fields });
            manifest.functions.extend(world.saved_functions(Some((of.rust_type, name))));
        }
        let sections =
            BTreeMap::from_iter(world.subsystems.sections.iter().map(|it| (it.name, it)));
        for (name, section) in sections {
            let mut names = (section.saved_names)();
            names.sort();
            names.dedup();
            let state = section.state.map(|state| (state.shape)(loader));
            if state.is_some() || !names.is_empty() {
                manifest.subsystems.insert(name.to_owned(), Subsystem { state, names });
            }
        }
        manifest.coroutines = dry_run::list(loader);
        manifest.shapes = std::mem::take(&mut loader.shared::<Shapes>().definitions);
        manifest
    }
}
