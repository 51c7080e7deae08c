//! One component or resource outside the world, whatever its type.

use std::any::{Any, TypeId};

use super::kept::{Owner, load_fields};
use super::model::SavedResource;
use crate::capture::support::{RecordReader, RuntimeField, Stored, load_stored, pack_stored};
use crate::capture::{Capture, Copier, Data, Items, Loader, Saver, Shape, Tolerance, field_shapes};
use crate::kernel::error::panics::Contained;
use crate::schema::Reflect;
use crate::{Code, Error, Result, TypeInfo};

pub(in crate::kernel) trait StoredValue: Any + Reflect {
    fn copy_value(&self, copier: &mut Copier) -> Result<Box<dyn StoredValue>>;
    fn matches_value(&self, copy: &dyn Any) -> bool;
    fn pack_value(&self, saver: &mut Saver) -> Result;
    fn fill_value(&mut self, record: &mut RecordReader<'_, '_>) -> Result;

    fn save_value(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.pack_value(saver))
    }
}

impl<T: Stored + Reflect> StoredValue for T {
    fn copy_value(&self, copier: &mut Copier) -> Result<Box<dyn StoredValue>> {
        copier.count(size_of::<T>);
        Ok(Box::new(self.copy_fields(copier)?))
    }

    fn matches_value(&self, copy: &dyn Any) -> bool {
        copy.downcast_ref().is_some_and(|copy| self.fields_match(copy))
    }

    fn pack_value(&self, saver: &mut Saver) -> Result {
        pack_stored(self, saver)
    }

    fn fill_value(&mut self, record: &mut RecordReader<'_, '_>) -> Result {
        self.load_fields(record)
    }
}

/// What capture needs to know of a component or resource type.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct ValueType {
    pub info: &'static TypeInfo,
    pub rust_type: TypeId,
    pub rust_name: fn() -> &'static str,
    pub(super) runtime_fields: &'static [RuntimeField],
    fresh: fn() -> Box<dyn StoredValue>,
    load: fn(&'static str, &Data, &mut Loader) -> Result<Box<dyn StoredValue>>,
}

impl ValueType {
    pub const fn of<T: Stored + Reflect + Default>(info: &'static TypeInfo) -> Self {
        Self {
            info,
            rust_type: TypeId::of::<T>(),
            rust_name: std::any::type_name::<T>,
            runtime_fields: T::RUNTIME_FIELDS,
            fresh: || Box::new(T::default()),
            load: |name, data, loader| Ok(Box::new(load_stored(name, T::default(), data, loader)?)),
        }
    }

    /// What save games call it, unless it was registered under another id.
    pub fn saved_name(self) -> &'static str {
        self.info.type_id.unwrap_or_else(self.rust_name)
    }

    pub fn is_built_in(self) -> bool {
        crate::capture::is_built_in((self.rust_name)())
    }

    pub fn fresh(self) -> AnyValue {
        AnyValue::new(self, (self.fresh)())
    }

    pub fn load(self, version: u32, fields: &Data, loader: &mut Loader) -> Result<AnyValue> {
        let migrated = migrate(self.info, version, fields, loader.tolerance)?;
        self.load_migrated(migrated.as_ref().unwrap_or(fields), loader)
    }

    /// As [`load`](Self::load), for the world's resource, which the save calls `name`. The fields
    /// that it lacks are kept.
    pub(super) fn load_keeping(
        self,
        name: &str,
        saved: SavedResource,
        loader: &mut Loader,
    ) -> Result<AnyValue> {
        let outer = loader.owner.replace(self.saved_name().to_owned());
        let loaded = load_fields(
            (Owner::Resource(name, self.rust_type), self.info),
            (saved.version, saved.fields),
            loader,
            |fields, loader| self.load_migrated(fields, loader),
            |loaded, saver| loaded.value.save_value(saver),
        );
        loader.owner = outer;
        loaded
    }

    /// Loads `fields` as a save's own are loaded, only to see what comes of it.
    pub fn try_loading(
        self,
        name: &str,
        version: u32,
        fields: Data,
        loader: &mut Loader,
    ) -> Result {
        self.load_keeping(name, SavedResource { version, fields: &fields }, loader).map(drop)
    }

    /// The key and the shape of each saved field.
    pub fn field_shapes(self, loader: &mut Loader) -> Vec<(String, Shape)> {
        field_shapes(loader, |record| self.fresh().value.fill_value(record))
    }

    fn load_migrated(self, fields: &Data, loader: &mut Loader) -> Result<AnyValue> {
        let value = (self.load)(self.info.name, fields, loader);
        Ok(AnyValue::new(self, value.map_err(|error| error.at(self.info.name))?))
    }
}

pub(in crate::kernel) struct AnyValue {
    pub value_type: ValueType,
    pub value: Contained<Box<dyn StoredValue>>,
}

impl AnyValue {
    pub fn new(value_type: ValueType, value: Box<dyn StoredValue>) -> Self {
        Self { value_type, value: Contained::new(value) }
    }
}

/// Resources, in the order of their types.
impl Items for AnyValue {
    type Ref<'a> = &'a Self;
    type Owned = Self;

    const IS_SORTED: bool = true;
    /// A large one is then never copied for its neighbours' sake.
    const PAGE: usize = 1;

    fn borrow(item: &Self) -> &Self {
        item
    }

    fn copy(item: &Self, copier: &mut Copier) -> Result<Self> {
        item.__copy_with(copier)
    }

    fn matches(item: &Self, copy: &Self) -> bool {
        item.matches_copy(copy)
    }

    fn order(item: &Self, copy: &Self) -> std::cmp::Ordering {
        item.value_type.rust_type.cmp(&copy.value_type.rust_type)
    }
}

#[derive(Capture)]
struct Saved {
    #[capture(rename = "type")]
    name: String,
    version: u32,
    fields: Data,
}

/// For a component value that waits to be added. Resources are saved by the world.
impl Capture for AnyValue {
    fn copy(&self) -> Result<Self> {
        self.__copy_with(&mut Copier::whole())
    }

    fn matches_copy(&self, copy: &Self) -> bool {
        self.value.matches_value(&**copy.value)
    }

    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        let value = self.value.copy_value(copier).map_err(|it| it.at(self.value_type.info.name))?;
        Ok(Self::new(self.value_type, value))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let ValueType { info, rust_type, .. } = self.value_type;
        let name = saver.type_name(rust_type).unwrap_or(self.value_type.saved_name()).to_owned();
        Saved { name, version: info.schema_version, fields: self.value.save_value(saver)? }
            .save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let (Saved { name, version, fields }, world) = (Saved::load(data, loader)?, loader.world);
        let kind = loader.kind_named(&name).ok_or_else(|| loader.unknown_type(&name))?;
        world.kinds[kind].component_type.value.load(version, &fields, loader)
    }
}

impl TypeInfo {
    /// Refuses a later `schema_version` than this build's.
    pub(in crate::kernel) fn check_saved_version(&self, version: u32) -> Result {
        if version <= self.schema_version {
            return Ok(());
        }
        let message = format!(
            "the save has version {version} of {}, and this build only knows {}; update the game",
            self.name, self.schema_version
        );
        Err(Error::new(Code::SAVE_TOO_NEW, message))
    }
}

/// `fields` as the type's present `schema_version` has them, if that is not how they are already.
pub(in crate::kernel) fn migrate(
    info: &TypeInfo,
    version: u32,
    fields: &Data,
    tolerance: Tolerance,
) -> Result<Option<Data>> {
    if !tolerance.takes_newer {
        info.check_saved_version(version)?;
    }
    let Some(migrate) = info.migrate.filter(|_| version < info.schema_version) else {
        return Ok(None);
    };
    let serde_json::Value::Object(mut props) = fields.to_json() else { return Ok(None) };
    migrate(version, &mut props).map_err(|it| it.at(format!("migrating {}", info.name)))?;
    Ok(Some(Data::from_json(&props.into(), fields)))
}

/// Sets the schema fields of `to` to those of `from`, even one that code has put out of its range.
#[cold]
pub(in crate::kernel) fn assign_schema_fields(from: &dyn Reflect, to: &mut dyn Reflect) -> Result {
    let values = (0..from.schema().fields.len()).filter_map(|at| Some((at, from.field_at(at)?)));
    values.map(|(at, value)| to.__assign(at, value)).fold(Ok(()), Result::and)
}
