//! Data that a world holds one of.

use std::any::{Any, TypeId};

use elsa::FrozenMap;
use rustc_hash::FxBuildHasher;

use super::authored::Fields;
use super::{Resource, World};
use crate::schema::Reflect;
use crate::{Result, TypeInfo};

pub(crate) trait AnyResource: Any + Reflect {
    fn info(&self) -> &'static TypeInfo;

    fn fresh(&self) -> Box<dyn Reflect>;
}

impl<T: Resource> AnyResource for T {
    fn info(&self) -> &'static TypeInfo {
        T::INFO
    }

    fn fresh(&self) -> Box<dyn Reflect> {
        Box::new(T::default())
    }
}

/// Grows through `&self`, so that reading a resource for the first time can make it.
#[derive(Default)]
pub(super) struct Resources(FrozenMap<TypeId, Box<dyn AnyResource>, FxBuildHasher>);

/// The schema fields of one resource.
pub(super) struct ResourceFields(TypeId, Fields);

const KEYED_BY_TYPE: &str = "a resource is stored under its own type";

impl World {
    /// The world's `T`. It starts at its defaults.
    pub fn resource<T: Resource>(&self) -> &T {
        let (all, key) = (&self.resources.0, TypeId::of::<T>());
        let resource: &dyn Any =
            all.get(&key).unwrap_or_else(|| all.insert(key, Box::new(T::default())));
        resource.downcast_ref().expect(KEYED_BY_TYPE)
    }

    /// The world's `T`, to change.
    pub fn resource_mut<T: Resource>(&mut self) -> &mut T {
        let entry = self.resources.0.as_mut().entry(TypeId::of::<T>());
        let resource: &mut dyn Any = &mut **entry.or_insert_with(|| Box::new(T::default()));
        resource.downcast_mut().expect(KEYED_BY_TYPE)
    }

    /// Replaces the world's `T`.
    ///
    /// # Errors
    /// IGX-0601 or IGX-0606 if a field is not finite or is outside its range.
    pub fn set_resource<T: Resource>(&mut self, value: T) -> Result {
        value.validate().map_err(|error| error.at(T::INFO.name))?;
        self.resources.0.as_mut().insert(TypeId::of::<T>(), Box::new(value));
        Ok(())
    }

    pub(super) fn copy_resources(&mut self) -> Vec<ResourceFields> {
        let all = self.resources.0.as_mut().iter();
        all.map(|(&key, resource)| ResourceFields(key, Fields::of(&**resource))).collect()
    }

    /// Puts the schema fields back. Those of a resource made since go back to their defaults.
    pub(super) fn restore_resources(&mut self, copies: &[ResourceFields]) -> Result {
        let results = self.resources.0.as_mut().iter_mut().map(|(key, resource)| {
            match copies.iter().find(|copy| copy.0 == *key) {
                Some(copy) => copy.1.assign_to(&mut **resource),
                None if resource.schema().fields.is_empty() => Ok(()),
                None => Fields::of(&*resource.fresh()).assign_to(&mut **resource),
            }
        });
        results.fold(Ok(()), Result::and)
    }

    /// The ids of the resources that have one, sorted.
    pub fn resource_type_ids(&mut self) -> Vec<&'static str> {
        let all = self.resources.0.as_mut().values();
        let mut ids: Vec<_> = all.filter_map(|resource| resource.info().type_id).collect();
        ids.sort_unstable();
        ids
    }

    /// The resource with this `type_id`, for access to its fields by name.
    pub fn reflect_resource(&mut self, type_id: &str) -> Option<&mut dyn Reflect> {
        let mut all = self.resources.0.as_mut().values_mut();
        all.find(|resource| resource.info().type_id == Some(type_id)).map(|found| &mut **found as _)
    }
}
