//! Reaching components: on an entity, by reference, across the world, and by calling them.

mod callable;
mod calls;
mod components;
mod pairs;
mod query;
mod references;
pub(in crate::kernel) mod siblings;

pub use callable::{CallOutcome, Callable, CallableMut};
pub(in crate::kernel) use calls::short_name;
pub use components::Inactive;
pub use references::AsEntity;
