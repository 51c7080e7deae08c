//! The edits that the inspector makes, each of which knows how to be undone.

use crate::schema::{Kind, Reflect, Value};
use crate::{Code, ComponentId, ComponentType, Entity, Error, Result, Transform, World};

/// A component or resource whose fields are edited.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Component(ComponentId),
    /// By its type id.
    Resource(&'static str),
}

impl Owner {
    fn reflect(self, world: &mut World) -> Result<&mut dyn Reflect> {
        match self {
            Self::Component(component) => world.reflect_mut(component),
            Self::Resource(id) => world.reflect_resource_mut(id).ok_or_else(gone),
        }
    }
}

pub(super) enum Change {
    /// Sets all of them, or none.
    Fields(Owner, Vec<(&'static str, Value)>),
    Transform(Entity, Transform),
    Name(Entity, String),
    Active(Entity, bool),
    Layer(Entity, u8),
    Tag(Entity, String, bool),
    Enabled(ComponentId, bool),
    Add(Entity, ComponentType),
    /// The last goes first, so that nothing goes before what requires it.
    Remove(Vec<ComponentId>),
    Restore(Vec<Removed>),
}

/// What is kept of a component in order to bring it back.
pub(super) struct Removed {
    id: ComponentId,
    entity: Entity,
    component_type: ComponentType,
    fields: Value,
    enabled: bool,
}

/// The old and new handles of a component that an undo or redo has made again.
#[derive(Clone, Copy)]
pub(super) struct Remap {
    old: ComponentId,
    new: ComponentId,
}

impl Change {
    /// Makes the change, and returns the one that undoes it.
    pub fn apply(self, world: &mut World, remap: &mut Vec<Remap>) -> Result<Self> {
        Ok(match self {
            Self::Fields(owner, fields) => {
                let target = owner.reflect(world)?;
                let before = fields.iter().map(|&(key, _)| Some((key, target.field(key)?)));
                let before = before.collect::<Option<_>>().ok_or_else(gone)?;
                target.set_fields(Value::record(fields))?;
                Self::Fields(owner, before)
            }
            Self::Transform(entity, transform) => {
                let place = world.require::<Transform>(entity)?;
                Self::Transform(entity, std::mem::replace(place, transform))
            }
            Self::Name(entity, name) => {
                let before = world.name(entity).unwrap_or_default().to_owned();
                world.set_name(entity, name)?;
                Self::Name(entity, before)
            }
            Self::Active(entity, active) => {
                let before = world.is_active(entity);
                world.set_active(entity, active)?;
                Self::Active(entity, before)
            }
            Self::Layer(entity, layer) => {
                let before = world.layer(entity).unwrap_or_default();
                world.set_layer(entity, layer)?;
                Self::Layer(entity, before)
            }
            Self::Tag(entity, tag, wanted) => {
                let before = world.has_tag(entity, &tag);
                if wanted {
                    world.add_tag(entity, &tag)?;
                } else {
                    world.remove_tag(entity, &tag);
                }
                Self::Tag(entity, tag, before)
            }
            Self::Enabled(component, enabled) => {
                let before = world.is_enabled(component);
                world.set_enabled(component, enabled)?;
                Self::Enabled(component, before)
            }
            Self::Add(entity, component_type) => {
                let before: Vec<_> = world.component_ids(entity).collect();
                world.add_by_type(entity, component_type, Value::Record(Vec::new()))?;
                Self::Remove(
                    world.component_ids(entity).filter(|it| !before.contains(it)).collect(),
                )
            }
            Self::Remove(components) => {
                let kept = components.iter().map(|&id| Removed::capture(world, id, &components));
                let kept = kept.collect::<Result<_>>()?;
                components.into_iter().rev().for_each(|id| world.destroy_component(id));
                Self::Restore(kept)
            }
            Self::Restore(removed) => {
                let restored = removed.into_iter().map(|it| it.restore(world, remap));
                Self::Remove(restored.collect::<Result<_>>()?)
            }
        })
    }

    /// Merges a later undo step of the same drag into this one, or gives it back if it undoes
    /// something else.
    pub fn merge(&mut self, later: Self) -> Option<Self> {
        let has = |fields: &[(&str, Value)], key: &str| fields.iter().any(|it| it.0 == key);
        match (self, later) {
            (Self::Fields(a, first), Self::Fields(b, mut next))
                if *a == b && next.iter().any(|it| has(first, it.0)) =>
            {
                next.retain(|it| !has(first, it.0));
                first.append(&mut next);
                None
            }
            (Self::Transform(a, _), Self::Transform(b, _)) if *a == b => None,
            (_, later) => Some(later),
        }
    }

    pub fn remap(&mut self, remap: Remap) {
        match self {
            Self::Fields(owner, fields) => {
                if let Owner::Component(id) = owner {
                    remap.rename(id);
                }
                fields.iter_mut().for_each(|(_, value)| _ = remap.rename_in(value));
            }
            Self::Enabled(id, _) => _ = remap.rename(id),
            Self::Remove(ids) => ids.iter_mut().for_each(|id| _ = remap.rename(id)),
            Self::Restore(all) => all.iter_mut().for_each(|it| _ = remap.rename_in(&mut it.fields)),
            _ => {}
        }
    }
}

impl Removed {
    fn capture(world: &World, id: ComponentId, removed: &[ComponentId]) -> Result<Self> {
        let entity = world.entity_of(id).filter(|_| !world.is_destroyed(id)).ok_or_else(gone)?;
        let component_type = world.component_type(id).ok_or_else(gone)?;
        let remaining: Vec<ComponentType> = (world.component_ids(entity))
            .filter(|it| !removed.contains(it) && !world.is_destroyed(*it))
            .filter_map(|it| world.component_type(it))
            .collect();
        let dependant = remaining.iter().find(|it| it.requires().any(|it| it == component_type));
        if let Some(dependant) = dependant.filter(|_| !remaining.contains(&component_type)) {
            let (name, dependant) = (component_type.info().name, dependant.info().name);
            let message = format!("{dependant} requires {name}; remove {dependant} first");
            return Err(Error::new(Code::EDIT_REFUSED, message));
        }
        // A value that game code pushed out of range could not be set again.
        let component = world.reflect(id)?;
        let fields = component.schema().fields.iter().enumerate().filter_map(|(index, field)| {
            let value = component.field_at(index).filter(|value| field.check(value).is_empty());
            Some((field.key, value?))
        });
        let (fields, enabled) = (Value::record(fields), world.is_enabled(id));
        Ok(Self { id, entity, component_type, fields, enabled })
    }

    fn restore(self, world: &mut World, remaps: &mut Vec<Remap>) -> Result<ComponentId> {
        let new = world.add_by_type(self.entity, self.component_type, self.fields)?;
        world.set_enabled(new, self.enabled)?;
        remaps.push(Remap { old: self.id, new });
        Ok(new)
    }
}

impl Remap {
    /// Points every field in the world that named the old handle at the new one.
    pub fn update_references(self, world: &mut World) -> Result {
        let components = world.entities().flat_map(|entity| world.component_ids(entity));
        let mut owners: Vec<_> = components.map(Owner::Component).collect();
        owners.extend(world.resource_type_ids().into_iter().map(Owner::Resource));
        for owner in owners {
            let target = match owner {
                Owner::Component(id) => world.reflect(id)?,
                Owner::Resource(_) => owner.reflect(world)?,
            };
            let fields = target.schema().fields.iter().enumerate();
            let updated: Vec<_> = fields
                .filter(|(_, it)| {
                    use Kind::{ComponentRef, Enum, Record, Tuple};
                    matches!(it.kind.innermost(), ComponentRef(_) | Record(_) | Tuple(_) | Enum(_))
                })
                .filter_map(|(index, _)| Some((index, target.field_at(index)?)))
                .filter_map(|(index, mut value)| {
                    self.rename_in(&mut value).then_some((index, value))
                })
                .collect();
            for (index, value) in updated {
                owner.reflect(world)?.set_field_at(index, value)?;
            }
        }
        Ok(())
    }

    fn rename(self, id: &mut ComponentId) -> bool {
        let named = *id == self.old;
        if named {
            *id = self.new;
        }
        named
    }

    fn rename_in(self, value: &mut Value) -> bool {
        let visit = |any, value: &mut Value| self.rename_in(value) | any;
        match value {
            Value::Component(id) => self.rename(id),
            Value::Array(items) => items.iter_mut().fold(false, visit),
            Value::Record(fields) => fields.iter_mut().map(|(_, value)| value).fold(false, visit),
            Value::Map(entries) => entries.values_mut().fold(false, visit),
            Value::Variant(_, contents) => self.rename_in(contents),
            _ => false,
        }
    }
}

fn gone() -> Error {
    Error::new(Code::DESTROYED, "what this edit was made to is gone")
}
