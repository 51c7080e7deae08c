//! Saving: from one value up to a whole game in a file.
//!
//! | Module | Holds |
//! | --- | --- |
//! | [`capture`] | The `Capture` trait: how one value is copied, saved and loaded |
//! | [`coroutines`] | **Where a coroutine is saved**: its name, its yield and its locals |
//! | [`state`] | `GameState`, the one copy of a whole world, and its form by name |
//! | [`sharing`] | How a frame of the history shares what has not changed with the one before |
//! | [`snapshot`] | What is built on that: snapshots, the rewind history and save files |
//! | [`check`] | What a load would do with a save, or with any save of an older build |
//!
//! A save takes four steps, and a load takes them in reverse:
//!
//! 1. **Request.** `World::save_game` queues one, which is served when the frame ends
//!    (`snapshot/requests.rs`). `App::save_game` is called between frames, and needs none.
//! 2. **Copy.** `World::capture` makes a `GameState` (`state/mod.rs`). A snapshot stops here.
//! 3. **Name.** `GameState::save` turns that into `Data`, a tree keyed by names (`state/save.rs`).
//! 4. **Write.** `save_file::encode` puts a header and a label before the tree's MessagePack
//!    (`snapshot/save_file.rs`), and the file is replaced atomically.
//!
//! `World::save_bytes_with`, in `snapshot/game.rs`, runs the last three.

pub mod capture;
pub(in crate::kernel) mod check;
pub(in crate::kernel) mod coroutines;
pub(in crate::kernel) mod sharing;
pub mod snapshot;
pub(in crate::kernel) mod state;
