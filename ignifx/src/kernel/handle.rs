//! The small `Copy` values that name things in a world.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::kernel) struct Handle {
    pub index: u32,
    pub generation: NonZeroU32,
}

impl Handle {
    /// A handle that no slot ever answers to.
    pub const DANGLING: Self = Self { index: u32::MAX, generation: NonZeroU32::MAX };
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

/// Names one entity. Once the entity is gone it names nothing, even if the slot is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(pub(in crate::kernel) Handle);

/// An entity that is never alive, for a field that is yet to be set.
impl Default for Entity {
    fn default() -> Self {
        Self(Handle::DANGLING)
    }
}

impl Entity {
    /// A small number that no other existing entity has, for indexing a table kept beside the
    /// world. It is given out again once the entity is gone.
    #[inline]
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

/// Names one component or script, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub(in crate::kernel) Handle);

macro_rules! bits {
    ($($handle:ident),*) => {$(
        impl $handle {
            /// The handle as a number, never 0, for tables that hold only numbers.
            #[inline]
            pub fn to_bits(self) -> u64 {
                u64::from(self.0.generation.get()) << 32 | u64::from(self.0.index)
            }

            /// The handle that [`to_bits`](Self::to_bits) made this number from.
            #[inline]
            pub const fn from_bits(bits: u64) -> Option<Self> {
                let Some(generation) = NonZeroU32::new((bits >> 32) as u32) else { return None };
                Some(Self(Handle { index: bits as u32, generation }))
            }
        }
    )*};
}

bits!(Entity, ComponentId);

/// Names one scene of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scene(pub(in crate::kernel) Handle);

/// A field that points at an entity, or at nothing.
///
/// It reads as empty from the start of the destroy flush that removes its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EntityRef(pub(in crate::kernel) Option<Entity>);

impl EntityRef {
    /// Points at nothing.
    pub const NONE: Self = Self(None);
}

impl From<Entity> for EntityRef {
    fn from(entity: Entity) -> Self {
        Self(Some(entity))
    }
}

impl From<Option<Entity>> for EntityRef {
    fn from(entity: Option<Entity>) -> Self {
        Self(entity)
    }
}

/// Points at a component of type `T`, or at nothing. `T` may be a `dyn Trait` that components
/// name in `implements(..)`.
///
/// It reads as empty from the start of the destroy flush that removes its target.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[component]
/// struct Lamp {
///     is_lit: bool,
/// }
///
/// let mut app = App::headless();
/// let post = app.world_mut().spawn("Post");
/// let lamp = app.world_mut().add(post, Lamp::default())?;
/// lamp.require(app.world_mut())?.is_lit = true;
///
/// app.world_mut().destroy(post);
/// app.step(0.1)?;
/// assert!(lamp.get(app.world()).is_none());
/// # Ok::<(), ignifx::Error>(())
/// ```
pub struct ComponentRef<T: ?Sized>(pub(in crate::kernel) Option<ComponentId>, PhantomData<fn(&T)>);

impl<T: ?Sized> ComponentRef<T> {
    /// Points at nothing.
    pub const NONE: Self = Self(None, PhantomData);

    /// Points at that component, and reads as empty if it is no `T`.
    pub const fn to(id: Option<ComponentId>) -> Self {
        Self(id, PhantomData)
    }

    /// The untyped handle. That of an empty reference names nothing.
    pub fn id(self) -> ComponentId {
        self.0.unwrap_or(ComponentId(Handle::DANGLING))
    }
}

impl<T: ?Sized> From<ComponentRef<T>> for ComponentId {
    fn from(reference: ComponentRef<T>) -> Self {
        reference.id()
    }
}

// Derives would ask the same of `T`.
impl<T: ?Sized> Clone for ComponentRef<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for ComponentRef<T> {}

impl<T: ?Sized> Default for ComponentRef<T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T: ?Sized> PartialEq for ComponentRef<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: ?Sized> Eq for ComponentRef<T> {}

impl<T: ?Sized> Hash for ComponentRef<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: ?Sized> fmt::Debug for ComponentRef<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ComponentRef").field(&self.0.map(|id| id.0)).finish()
    }
}
