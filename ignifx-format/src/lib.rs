//! The files of ignifx, with no knowledge of worlds or component types.
//!
//! The runtime and the macros both read scenes through this crate, so they cannot disagree. It is
//! **internal**: any release may change any of it, and none of its types is in the API of `ignifx`.
//!
//! A scene goes through these steps, each adding to one list of [`Problems`]:
//!
//! 1. [`Source::decode`] turns bytes into text.
//! 2. [`Json::parse`] checks the syntax.
//! 3. [`scene::SceneFile::read`] checks the structure.
//! 4. [`scene::Bundle::gather`] reads the prefabs that it nests, and checks the [`limits`].
//! 5. [`scene::Bundle::expand`] gives the entities and components that a load would make.
//!
//! The caller then checks each component's properties against its type, by the [`rules`].

pub mod address;
mod callbacks;
pub mod const_json;
pub mod data;
mod fmt;
mod integer;
pub mod json;
pub mod limits;
mod problem;
pub mod rules;
pub mod scene;
mod source;
mod type_id;

pub use fmt::{fmt, fmt_data};
pub use integer::Integer;
pub use json::{Comments, Data, Json, Node, View};
pub use problem::{Problem, Problems, Severity, code, did_you_mean, nearest};
pub use source::{Source, Span};
pub use type_id::is_valid_type_id;
