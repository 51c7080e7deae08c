//! Claiming type ids, by hand and from the list that the macros build.

use ignifx_format::is_valid_type_id;
use smol_str::SmolStr;

use crate::kernel::save::state::ValueType;
use crate::{Code, Component, ComponentType, Error, Resource, Result, TypeInfo, World};

/// An entry of the automatic registry.
#[allow(missing_debug_implementations, reason = "no part of the API")]
pub struct Registration {
    info: &'static TypeInfo,
    entry: Registered,
}

enum Registered {
    Component(fn() -> ComponentType),
    /// Its type, and what makes it.
    Resource(fn() -> ValueType, fn(&World)),
}

impl Registration {
    /// The entry for a component or script.
    pub const fn component<T: Component>() -> Self {
        Self { info: T::INFO, entry: Registered::Component(ComponentType::of::<T>) }
    }

    /// The entry for a resource.
    pub const fn resource<T: Resource>() -> Self {
        let make = |world: &World| _ = world.resource::<T>();
        Self { info: T::INFO, entry: Registered::Resource(|| ValueType::of::<T>(T::INFO), make) }
    }
}

inventory::collect!(Registration);

impl World {
    /// Registers every annotated type that is linked into the program.
    pub(in crate::kernel) fn register_linked_types(&mut self) -> Result {
        // Link order varies between builds.
        let mut all: Vec<&Registration> = inventory::iter::<Registration>().collect();
        all.sort_by_key(|it| (it.info.type_id, it.info.name, it.info.location));
        let mut last_resource: Option<&TypeInfo> = None;
        for &Registration { info, ref entry } in all {
            if let Registered::Resource(resource, _) = entry {
                self.catalog.add_resource(resource());
            }
            match (entry, info.type_id) {
                (Registered::Component(component_type), _) => {
                    self.register(component_type(), None)?
                }
                // Only one with an id can be asked for by anything but its type.
                (Registered::Resource(_, make), Some(id)) => {
                    if let Some(holder) =
                        last_resource.replace(info).filter(|it| it.type_id == Some(id))
                    {
                        return Err(id_taken_error(id, holder, info));
                    }
                    let made = self.guard_infallible(|world| make(world));
                    made.map_err(|error| error.at(format!("the defaults of {}", info.name)))?;
                }
                (Registered::Resource(..), None) => {}
            }
        }
        Ok(())
    }

    /// Lets files name a type, by `type_id` or else by its own. On failure nothing has changed.
    pub(in crate::kernel) fn register(
        &mut self,
        component_type: ComponentType,
        type_id: Option<&str>,
    ) -> Result {
        let info = component_type.info;
        let old_ids = if type_id.is_some() { &[] } else { info.old_ids };
        let ids = type_id.or(info.type_id).into_iter().chain(old_ids.iter().copied());
        for id in ids.clone() {
            if !is_valid_type_id(id) {
                let message = format!("the type id {id:?} is not of the form \"namespace/Name\"");
                return Err(Error::new(Code::BAD_TYPE_ID, message).at(info.location));
            }
            let holder = self.kinds.by_type_id(id).map(|kind| &self.kinds[kind]);
            if let Some(holder) = holder
                && holder.component_type.rust_type != component_type.rust_type
            {
                let error = id_taken_error(id, holder.info, info);
                let is_one_generic = holder.info.location == info.location;
                let advice = "each instance of a generic type needs its own `register_as`";
                return Err(if is_one_generic { error.at(advice) } else { error });
            }
        }
        let kind = self.kinds.install(component_type, &self.key)?;
        let current = &mut self.kinds[kind].type_id;
        *current =
            type_id.map(SmolStr::new).or(current.take()).or(info.type_id.map(SmolStr::new_static));
        self.kinds.by_type_id.extend(ids.map(|id| (SmolStr::new(id), kind)));
        Ok(())
    }

    /// The types that files can name, with their ids, sorted by id.
    pub fn registered_types(&self) -> Vec<(&str, ComponentType)> {
        let all = self.kinds.by_type_id.iter().map(|(id, &kind)| (id, &self.kinds[kind]));
        let current = all.filter(|(id, kind)| {
            kind.type_id.as_ref() == Some(id) && kind.info.role.goes_on_entities()
        });
        let mut types: Vec<_> = current.map(|(id, it)| (id.as_str(), it.component_type)).collect();
        types.sort_unstable_by_key(|&(id, _)| id);
        types
    }
}

fn id_taken_error(id: &str, holder: &TypeInfo, claimant: &TypeInfo) -> Error {
    let message = format!(
        "the type id {id:?} is claimed by both {} ({}) and {} ({}); give one of them another",
        holder.name, holder.location, claimant.name, claimant.location
    );
    Error::new(Code::BAD_TYPE_ID, message)
}
