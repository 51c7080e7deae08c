//! Entities, their components, and the lifecycle.
#![allow(dead_code)]

mod call;
mod component;
mod script;

pub use call::{Call, Contact};
pub use component::{Component, Resource};
pub use script::Script;

/// Everything in a running game.
pub struct World;

/// A script's view of the world.
pub struct Ctx<'w> {
    world: &'w mut World,
}

/// A component type as a value.
#[derive(Clone, Copy)]
pub struct ComponentType(&'static crate::TypeInfo);

impl ComponentType {
    /// The value for `T`.
    pub const fn of<T: Component>() -> Self {
        Self(T::INFO)
    }
}

/// Collects the traits that `C` implements.
pub struct Traits<'a, C>(std::marker::PhantomData<&'a C>);

impl<C: Component> Traits<'_, C> {
    /// Declares one trait, by its two unsizing casts.
    pub fn add<T: ?Sized + 'static>(&mut self, _: fn(&C) -> &T, _: fn(&mut C) -> &mut T) {}
}

/// An entry of the automatic registry.
pub struct Registration(&'static crate::TypeInfo);

impl Registration {
    /// The entry for a component or script.
    pub const fn component<T: Component>() -> Self {
        Self(T::INFO)
    }

    /// The entry for a resource.
    pub const fn resource<T: Resource>() -> Self {
        Self(T::INFO)
    }
}

inventory::collect!(Registration);
