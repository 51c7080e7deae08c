//! Data that a world holds one of.

use std::any::{Any, TypeId};

use elsa::FrozenMap;
use rustc_hash::FxBuildHasher;

use crate::capture::Copier;
use crate::kernel::save::state::{
    AnyValue, Obstacle, ValueType, assign_schema_fields, field_obstacles,
};
use crate::schema::Reflect;
use crate::{Capture, Failure, FailureSource, Resource, Result, World};

fn stored<T: Resource>(value: T) -> Box<AnyValue> {
    Box::new(AnyValue::new(ValueType::of::<T>(T::INFO), Box::new(value)))
}

/// Grows through `&self`, so that reading a resource for the first time can make it.
#[derive(Default)]
pub(super) struct Resources(FrozenMap<TypeId, Box<AnyValue>, FxBuildHasher>);

const KEYED_BY_TYPE: &str = "a resource is stored under its own type";

impl World {
    /// The world's `T`. It starts at its defaults.
    pub fn resource<T: Resource>(&self) -> &T {
        let (all, key) = (&self.resources.0, TypeId::of::<T>());
        let resource = all.get(&key).unwrap_or_else(|| all.insert(key, stored(T::default())));
        (&**resource.value as &dyn Any).downcast_ref().expect(KEYED_BY_TYPE)
    }

    /// The world's `T`, to change.
    pub fn resource_mut<T: Resource>(&mut self) -> &mut T {
        let entry = self.resources.0.as_mut().entry(TypeId::of::<T>());
        let resource: &mut dyn Any = &mut **entry.or_insert_with(|| stored(T::default())).value;
        resource.downcast_mut().expect(KEYED_BY_TYPE)
    }

    /// Replaces the world's `T`.
    ///
    /// # Errors
    /// IGX-0601 or IGX-0606 if a field is not finite or is outside its range.
    pub fn set_resource<T: Resource>(&mut self, value: T) -> Result {
        value.validate().map_err(|error| error.at(T::INFO.name))?;
        self.resources.0.as_mut().insert(TypeId::of::<T>(), stored(value));
        Ok(())
    }

    /// Puts back the schema fields that `old` has. Those of a resource made since go back to their
    /// defaults, unless the builder gave it a value.
    pub(in crate::kernel) fn reset_resources(&mut self, old: Vec<AnyValue>) -> Result {
        let results = self.resources.0.as_mut().iter_mut().map(|(key, resource)| {
            let AnyValue { value_type, value } = &mut **resource;
            match old.iter().find(|it| it.value_type.rust_type == *key) {
                Some(old) => assign_schema_fields(&**old.value, &mut ***value),
                None if value.schema().fields.is_empty() => Ok(()),
                None if self.catalog.configured.contains(key) => Ok(()),
                None => assign_schema_fields(&**value_type.fresh().value, &mut ***value),
            }
        });
        results.fold(Ok(()), Result::and)
    }

    /// The resource of this type, if it has been made.
    pub(in crate::kernel) fn existing_resource(&self, of: ValueType) -> Option<&AnyValue> {
        self.resources.0.get(&of.rust_type)
    }

    /// As [`resource`](Self::resource), whatever the type.
    pub(in crate::kernel) fn any_resource(&self, of: ValueType) -> &AnyValue {
        let make = || self.resources.0.insert(of.rust_type, Box::new(of.fresh()));
        self.existing_resource(of).unwrap_or_else(make)
    }

    pub(in crate::kernel) fn resource_count(&mut self) -> usize {
        self.resources.0.as_mut().len()
    }

    pub(in crate::kernel) fn resource_types(&mut self) -> Vec<ValueType> {
        self.resources.0.as_mut().values().map(|resource| resource.value_type).collect()
    }

    /// Copies those that a restore replaces.
    pub(in crate::kernel) fn copy_resources(
        &mut self,
        obstacles: &mut Vec<Obstacle>,
        copier: &mut Copier,
    ) -> Result<Vec<AnyValue>> {
        let all = self.resources.0.as_mut().values();
        let wanted = all.filter(|it| !it.value_type.info.survives_restore);
        let (mut copies, mut shared) = (Vec::new(), Vec::new());
        for resource in wanted {
            let name = resource.value_type.saved_name();
            obstacles.extend(field_obstacles(resource.value_type, name));
            if copier.is_sharing() {
                shared.push(&**resource);
            } else {
                let copy = Capture::copy(&**resource);
                copies.extend(copy.map_err(|it| obstacles.push(Obstacle::of_field(name, it))));
            }
        }
        shared.sort_unstable_by_key(|it| it.value_type.rust_type);
        copies.extend(copier.pages::<AnyValue>(shared.iter().copied())?);
        Ok(copies)
    }

    pub(in crate::kernel) fn take_resources_if(
        &mut self,
        is_wanted: impl Fn(ValueType) -> bool,
    ) -> Vec<AnyValue> {
        let taken = self.resources.0.as_mut().extract_if(|_, it| is_wanted(it.value_type));
        taken.map(|(_, resource)| *resource).collect()
    }

    pub(in crate::kernel) fn drop_game_resources(&mut self) {
        self.resources.0.as_mut().retain(|_, it| it.value_type.is_built_in());
    }

    pub(in crate::kernel) fn put_resource(&mut self, resource: AnyValue) {
        self.resources.0.as_mut().insert(resource.value_type.rust_type, Box::new(resource));
    }

    /// Puts the present value of each `survives_rewind` resource in place of its `past` one.
    pub(in crate::kernel) fn carry_resources_back(&mut self, past: &mut Vec<AnyValue>) -> Result {
        past.retain(|it| !it.value_type.info.survives_rewind);
        for resource in self.resources.0.as_mut().values() {
            let info = resource.value_type.info;
            if info.survives_rewind && !info.survives_restore {
                past.push((**resource).copy()?);
            }
        }
        Ok(())
    }

    /// A resource that `restored` lacks goes back to its defaults, unless the builder gave it a
    /// value: then the saved game is from before it existed.
    pub(in crate::kernel) fn install_resources(&mut self, restored: Vec<AnyValue>) {
        let (all, configured) = (self.resources.0.as_mut(), &self.catalog.configured);
        let is_replaced = |key: &TypeId, it: &mut Box<AnyValue>| {
            !it.value_type.info.survives_restore && !configured.contains(key)
        };
        let mut replaced: Vec<_> = all.extract_if(is_replaced).map(|(_, it)| it).collect();
        // Tools find those with an id by name, so they always exist.
        let listed = replaced.iter().map(|it| it.value_type).filter(|it| it.info.type_id.is_some());
        let listed: Vec<_> = listed.collect();
        for resource in restored {
            replaced.extend(all.insert(resource.value_type.rust_type, Box::new(resource)));
        }
        for of in listed {
            let made = self.catch_panics(|world| Ok(world.any_resource(of).value_type));
            if let Err(error) = made {
                let error = error.at(of.info.name);
                self.report(Failure::new(FailureSource::Callback, "default", error));
            }
        }
        self.drop_replaced(replaced);
    }

    /// The ids of the resources that have one, sorted.
    pub fn resource_type_ids(&mut self) -> Vec<&'static str> {
        let all = self.resources.0.as_mut().values();
        let mut ids: Vec<_> = all.filter_map(|resource| resource.value_type.info.type_id).collect();
        ids.sort_unstable();
        ids
    }

    /// The resource with this `type_id`, for access to its fields by name.
    pub fn reflect_resource_mut(&mut self, type_id: &str) -> Option<&mut dyn Reflect> {
        let mut all = self.resources.0.as_mut().values_mut();
        all.find(|resource| resource.value_type.info.type_id == Some(type_id))
            .map(|found| &mut **found.value as _)
    }
}
