//! What generated code calls, as `ignifx::__private`. No part of the API.
//!
//! Many of the traits here exist for their error message: the macros cannot see types, so they emit
//! a bound whose `on_unimplemented` text explains the mistake.
#![allow(
    missing_docs,
    missing_debug_implementations,
    clippy::exhaustive_structs,
    clippy::missing_errors_doc
)]

mod callbacks;
mod codecs;
mod cycles;
mod data;
mod enums;
mod fields;
mod probe;
mod unmarked;

pub use core::array::from_fn;
pub use core::convert::From;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f64, i128, str, u128, usize};
pub use core::result::Result::{Err, Ok};

pub use callbacks::*;
pub use codecs::*;
pub use cycles::*;
pub use data::*;
pub use enums::*;
pub use fields::*;
pub use ignifx_format::Integer;
pub use ignifx_macros::{Declare, DeclareData};
pub use probe::*;
pub use unmarked::*;

pub use crate::assets::kind::AssetInfo;
pub use crate::capture::support::*;
pub use crate::capture::{Capture, Copier, Data, HeldSignals, Loader, Saver, Shape};
pub use crate::kernel::save::state::support::*;
pub use crate::kernel::world::access::siblings::{Sibling, lend, lend_optional};
pub use crate::kernel::world::{Call, LocalScript, Registration, Traits};
pub use crate::scene::checked::support as scene;
pub use crate::schema::{EnumKind, Field, FieldInfo, Kind, Range, Reflect, Schema, Value, Variant};
pub use crate::{
    Application, Callbacks, Component, ComponentType, Ctx, GameSystem, Resource, Result, Role,
    Script, State, Transform, TypeInfo,
};

/// Stands in for a value in code that is generated beside a compile error.
pub fn missing<T>() -> T {
    unreachable!("this is only generated in a build that fails")
}
