//! Reverting the overrides of a prefab instance.
//!
//! [`remove`] deletes them from an in-memory copy of the file that the instance came from, and
//! compiles that again. [`restore`] then resets the live entities and components to the new plan.

mod remove;
mod restore;

use ignifx_format::scene::{Override, Property as Key, Target};
use remove::{Reverted, Selection};

use super::rules;
use crate::{AsEntity, Code, ComponentId, Entity, Error, Result, World};

/// The properties of an instance's root that a revert resets. Its name and transform are its own.
const FLAGS: [Key; 4] = [Key::Active, Key::Static, Key::Layer, Key::Tags];

/// What an entity has besides components, for [`World::revert_property`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Its name.
    Name,
    /// Whether it is itself active.
    Active,
    /// Whether it is static.
    Static,
    /// Its layer.
    Layer,
    /// All its tags.
    Tags,
    /// Its local position.
    Position,
    /// Its local rotation.
    Rotation,
    /// Its local scale.
    Scale,
}

impl World {
    /// Gives one property of an entity its prefab's value, and ends any override of it.
    ///
    /// # Errors
    /// IGX-2307 if the entity does not come from a prefab; IGX-0101 if it is destroyed, or if this
    /// would change `static` after waking.
    pub fn revert_property(&mut self, entity: impl AsEntity, property: Property) -> Result {
        // The two enums list their variants in the same order.
        let (entity, property) = (self.living(entity)?, Key::ALL[property as usize]);
        let reverted = self.remove_overrides(entity, Selection::Property(property))?;
        self.reset_property(&reverted.build, reverted.index, property)
    }

    /// Gives one field its prefab's value, and ends any override of it or of a part of it.
    ///
    /// # Errors
    /// IGX-0607 if there is no such field, and otherwise as
    /// [`revert_component`](Self::revert_component).
    pub fn revert_field(&mut self, component: impl Into<ComponentId>, field: &str) -> Result {
        let id = component.into();
        let schema = self.reflect(id)?.schema();
        let field = rules::find_field(schema, field).ok_or_else(|| {
            Error::new(Code::UNKNOWN_FIELD, format!("`{}` has no field `{field}`", schema.name))
        })?;
        let is_about_field = |item: &Override| match &item.path.target {
            Target::Prop(_, keys) => rules::find_field(schema, &keys[0]) == Some(field),
            _ => false,
        };
        let (reverted, index) = self.remove_component_overrides(id, &is_about_field)?;
        self.reset_fields(&reverted.build, index, Some(field))
    }

    /// Gives a component its prefab's fields and `enabled`, and ends every override of them.
    ///
    /// # Errors
    /// IGX-2307 if the component does not come from a prefab; IGX-0101 if it is destroyed; IGX-2002
    /// if it is running.
    pub fn revert_component(&mut self, component: impl Into<ComponentId>) -> Result {
        let id = component.into();
        self.reflect(id)?;
        let (reverted, index) = self.remove_component_overrides(id, &|_| true)?;
        self.reset_fields(&reverted.build, index, None)?;
        self.set_enabled(id, reverted.build.plan.components[index].enabled)
    }

    /// Makes an entity of an instance, and all of the instance beneath it, as the prefab has them:
    /// what was removed comes back, and components that were added are destroyed. Children that
    /// were added stay, and so do the name and transform of the instance's root.
    ///
    /// # Errors
    /// IGX-2307 if the entity does not come from a prefab; IGX-0101 if it is destroyed; IGX-2002 if
    /// one of the scripts concerned is running.
    pub fn revert_entity(&mut self, entity: impl AsEntity) -> Result {
        let entity = self.living(entity)?;
        for below in std::iter::once(entity).chain(self.descendants(entity)) {
            self.component_ids(below).try_for_each(|id| self.reflect(id).map(drop))?;
        }
        let reverted = self.remove_overrides(entity, Selection::Subtree)?;
        self.restore_members(&reverted.build, reverted.index)
    }

    pub(super) fn instance_root(&self, entity: Entity) -> Result<Entity> {
        let name = || format!("{:?}", self.name(entity).unwrap_or_default());
        self.prefab_of(entity).map(|link| link.root).ok_or_else(|| not_an_instance(&name()))
    }

    /// Also gives the component's index in the new plan.
    fn remove_component_overrides(
        &mut self,
        id: ComponentId,
        test: &dyn Fn(&Override) -> bool,
    ) -> Result<(Reverted, usize)> {
        let (entity, index) = self.inherited_component(id)?;
        let reverted =
            self.remove_overrides(self.living(entity)?, Selection::Component(index, test))?;
        Ok((reverted, self.inherited_component(id)?.1))
    }

    /// The component's entity and its index in the plan, if it comes from a prefab.
    fn inherited_component(&self, id: ComponentId) -> Result<(Entity, usize)> {
        let origin = self.entity_of(id).and_then(|entity| self.file_origin(entity));
        let found = origin.and_then(|origin| {
            let index = origin.component(id)?;
            origin.build.plan.components[index].is_inherited.then_some((origin.entity(), index))
        });
        found.ok_or_else(|| not_an_instance(&self.describe(id)))
    }
}

fn not_an_instance(what: &str) -> Error {
    Error::new(Code::NOT_AN_INSTANCE, format!("{what} does not come from a prefab"))
}
