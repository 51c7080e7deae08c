//! Saving: from one value up to a whole game in a file.
//!
//! | Module | Holds |
//! | --- | --- |
//! | [`capture`] | The `Capture` trait: how one value is copied, saved and loaded |
//! | [`coroutines`] | The same for a running coroutine |
//! | [`state`] | `GameState`, the one copy of a whole world, and its form by name |
//! | [`snapshot`] | What is built on that: snapshots, the rewind history and save files |
//! | [`app`] | The methods of `App` for them |

mod app;
pub mod capture;
pub(in crate::kernel) mod coroutines;
pub mod snapshot;
pub(crate) mod state;
