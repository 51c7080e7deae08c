//! The events that the world itself emits.
//!
//! Subscribe to all of a type as to any event, or to those about one entity with
//! [`Source::about`](crate::Source::about).

use crate::{Capture, ComponentId, Entity};

/// An entity was made. It is about that entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct EntityCreated {
    /// The new entity.
    pub entity: Entity,
}

/// The destroy flush has torn down an entity's components, and is about to remove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct EntityDestroyed {
    /// The entity, whose name and transform can still be read.
    pub entity: Entity,
}

/// An entity's own `active` flag changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct ActiveChanged {
    /// The entity.
    pub entity: Entity,
    /// The flag's new value.
    pub active: bool,
}

/// An entity was moved or spawned under a parent. It is about the parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct ChildAdded {
    /// The new parent.
    pub parent: Entity,
    /// The child.
    pub child: Entity,
}

/// An entity was moved away from its parent, or destroyed under one that lives on. It is about
/// the parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct ChildRemoved {
    /// The former parent.
    pub parent: Entity,
    /// The child.
    pub child: Entity,
}

/// An entity was given another parent, or none. It follows [`ChildRemoved`] and [`ChildAdded`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct ParentChanged {
    /// The entity that moved.
    pub entity: Entity,
    /// Its new parent.
    pub parent: Option<Entity>,
}

/// A component was added, and has had `on_attach`. It is about the entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct ComponentAdded {
    /// The entity.
    pub entity: Entity,
    /// The new component.
    pub component: ComponentId,
}

/// The destroy flush has torn down a component and taken it off its entity's list. It is about
/// the component and about the entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct ComponentRemoved {
    /// The entity.
    pub entity: Entity,
    /// The component, which [`World::reflect`](crate::World::reflect) can still read.
    pub component: ComponentId,
}

/// The world's entities and components have been replaced wholesale, perhaps under handles that
/// were in use before. Whatever mirrors the world should start again from what is there now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Capture)]
#[non_exhaustive]
pub struct WorldRestored {}
