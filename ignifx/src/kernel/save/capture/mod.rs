//! Values as snapshots and save games hold them.
//!
//! A type takes part by being [`Capture`], which most games only ever derive. The rest of this
//! module is for implementing it by hand, usually by way of another type:
//!
//! ```
//! use ignifx::capture::{Capture, Data, Loader, Saver};
//!
//! /// Only the seed is saved, since the heights follow from it.
//! #[derive(Clone)]
//! struct Terrain {
//!     seed: u64,
//!     heights: std::rc::Rc<[f32]>,
//! }
//!
//! impl Capture for Terrain {
//!     fn copy(&self) -> ignifx::Result<Self> {
//!         Ok(self.clone())
//!     }
//!
//!     fn save(&self, saver: &mut Saver) -> ignifx::Result<Data> {
//!         self.seed.save(saver)
//!     }
//!
//!     fn load(data: &Data, loader: &mut Loader) -> ignifx::Result<Self> {
//!         let seed = u64::load(data, loader)?;
//!         let random = ignifx::Random::new(seed);
//!         Ok(Self { seed, heights: (0..256).map(|_| random.value()).collect() })
//!     }
//! }
//! ```

mod change;
mod codes;
mod collections;
mod context;
mod data;
mod encoding;
mod engine;
mod field_log;
mod held_signals;
mod json;
mod packer;
mod record;
mod record_writer;
mod rows;
mod rust_path;
mod scalars;
mod shape;
mod statics;
mod unpacker;
mod wrappers;

pub use change::{Change, ChangeKind};
pub(in crate::kernel) use collections::all_match;
pub use context::{Loader, Saver};
pub(in crate::kernel) use context::{Tolerance, impossible};
pub use data::Data;
pub use encoding::Serde;
pub(in crate::kernel) use encoding::{copy_by_serde, decompress, load_by_serde, save_by_serde};
pub(in crate::kernel) use field_log::{FieldLog, Leftover, Origin, address};
#[doc(hidden)]
pub use held_signals::HeldSignals;
pub use ignifx_macros::Capture;
pub(in crate::kernel) use packer::Packer;
pub(in crate::kernel) use record::{RecordReader, field_shapes};
pub(in crate::kernel) use record_writer::RecordWriter;
pub(in crate::kernel) use rows::{RowReader, RowWriter};
pub use rust_path::find_by_path;
pub(in crate::kernel) use rust_path::{
    PathMatch, crate_of, find_by_alias, is_built_in, last_segment,
};
pub use scalars::Bytes;
pub(in crate::kernel) use scalars::intern;
#[doc(hidden)]
pub use shape::Shape;
pub(in crate::kernel) use shape::{Definitions, Reader, Shapes};
pub(in crate::kernel) use unpacker::Unpacker;
pub(in crate::kernel) use wrappers::Unhashed;

#[doc(hidden)]
pub use super::sharing::{Copier, Items};
pub use super::state::SavedFn;

/// What generated code calls.
pub(in crate::kernel) mod support {
    pub use super::record::*;
    pub use super::record_writer::*;
}

use crate::Result;

/// A value that can be copied into a snapshot, and written to a save game.
///
/// `#[derive(Capture)]` implements it for your own structs and enums, and so does
/// `#[derive(Field)]`. Numbers, text, collections, glam's types and the engine's handles have it.
/// `Rc`, `Arc` and closures do not: a copy could not keep what they share. An `Arc` of a
/// [`#[data]`](macro@crate::data) type does.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[derive(Capture, Default)]
/// enum Plan {
///     #[default]
///     Wander,
///     Chase { target: Entity, since: f64 },
/// }
///
/// #[script]
/// struct Guard {
///     plan: Plan,
/// }
/// # #[script]
/// # impl Guard {}
/// ```
#[diagnostic::on_unimplemented(
    message = "IGX-2800: `{Self}` cannot be captured for a save game",
    label = "not `Capture`",
    note = "for a type of your own, add `#[derive(Capture)]`; wrap a serde type in `capture::Serde`; mark a field `#[transient]` to have it start afresh"
)]
pub trait Capture: Sized + 'static {
    /// A copy that shares nothing changeable with `self`.
    ///
    /// # Errors
    /// If this particular value holds something that cannot be captured.
    fn copy(&self) -> Result<Self>;

    /// Whether `copy`, an earlier copy, will do for this value as it is now. The history then keeps
    /// that in place of a new one. A derived impl compares the fields, and by default none will do.
    #[inline]
    fn matches_copy(&self, _copy: &Self) -> bool {
        false
    }

    /// As [`copy`](Self::copy), for a frame of the history or from one.
    #[doc(hidden)]
    #[inline]
    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        if std::mem::needs_drop::<Self>()
            && !copier.is_whole()
            && !is_built_in(std::any::type_name::<Self>())
        {
            copier.count_saved(|saver| self.save(saver));
        }
        self.copy()
    }

    /// The value as a save game holds it. Equal values must give equal data.
    ///
    /// # Errors
    /// As [`copy`](Self::copy).
    fn save(&self, saver: &mut Saver) -> Result<Data>;

    /// The value that `data` stands for. The data may be from an older build, or damaged.
    ///
    /// # Errors
    /// Usually [`Data::mismatch`].
    fn load(data: &Data, loader: &mut Loader) -> Result<Self>;

    /// Writes what [`save`](Self::save) would give, without making it.
    #[doc(hidden)]
    fn __pack(&self, saver: &mut Saver) -> Result {
        let data = self.save(saver)?;
        saver.packer.data(&data)
    }

    /// Adds the signals that this value owns. Unlike a copy or a save, it runs no game code.
    #[doc(hidden)]
    #[inline]
    fn __find_signals(&self, _found: &mut HeldSignals) {}

    /// What its saved values can look like, for a save manifest.
    #[doc(hidden)]
    fn __shape(loader: &mut Loader) -> Shape {
        Shape::by_trial::<Self>(loader)
    }
}
