//! Values as snapshots and save games hold them.
//!
//! A type takes part by being [`Capture`], which most games only ever derive. The rest of this
//! module is for implementing it by hand.

mod codes;
mod collections;
mod context;
mod data;
mod encoding;
mod engine;
mod record;
mod scalars;
mod wrappers;

pub use context::{Change, ChangeKind, Loader, Saver};
pub(crate) use context::{Tolerance, impossible};
pub use data::Data;
pub use encoding::Serde;
pub(crate) use encoding::{copy_by_serde, load_by_serde, save_by_serde};
pub use ignifx_macros::Capture;
pub(crate) use record::{RecordReader, RecordWriter};

/// What generated code calls.
pub(crate) mod support {
    pub use super::record::*;
}

use crate::Result;

/// A value that can be copied into a snapshot, and written to a save game.
///
/// `#[derive(Capture)]` implements it for your own structs and enums, and so does
/// `#[derive(Field)]`. Numbers, text, collections, glam's types and the engine's handles have it.
/// `Rc`, `Arc` and closures do not: a copy could not keep what they share.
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
}

/// Implements [`Capture`] for `Clone` types that share nothing, by way of another type.
macro_rules! capture_as {
    ($($type:ty => $saved:ty: |$value:ident| $into:expr, |$read:ident| $from:expr;)*) => {$(
        impl $crate::Capture for $type {
            #[inline]
            fn copy(&self) -> $crate::Result<Self> {
                Ok(Clone::clone(self))
            }

            fn save(&self, saver: &mut $crate::capture::Saver) -> $crate::Result<$crate::capture::Data> {
                let $value = self;
                <$saved as $crate::Capture>::save(&$into, saver)
            }

            fn load(
                data: &$crate::capture::Data,
                loader: &mut $crate::capture::Loader,
            ) -> $crate::Result<Self> {
                let $read = <$saved as $crate::Capture>::load(data, loader)?;
                Option::from($from).ok_or_else(|| data.mismatch(concat!("a ", stringify!($type))))
            }
        }
    )*};
}
pub(crate) use capture_as;
