//! Files that a game loads, shares and unloads: see `docs/assets.md`.

mod address;
mod batch;
mod capture;
mod codes;
mod collect;
mod field;
mod file;
mod handle;
mod json;
pub(crate) mod kind;
mod options;
mod plug;
mod progress;
mod root;
mod search;
mod service;
mod settle;
mod slot;
mod table;
mod wait;
mod workers;

pub use batch::AssetBatch;
#[doc(hidden)]
pub use capture::AssetCodec;
pub(crate) use capture::{await_saved, keep_made, lend_made, met_made, offer_made, save_made};
pub use file::AssetFile;
pub use handle::{AnyAsset, Asset, LoadState};
pub use kind::{AssetType, Load, LoadError};
pub use options::AssetOptions;
pub use plug::AssetReplaced;
pub(crate) use plug::deliver_assets;
pub use progress::LoadProgress;
pub use root::AssetRoot;
#[cfg(feature = "dev")]
pub(crate) use search::inputs_of;
pub use service::{Assets, Delivery};

/// An [`AssetRoot`] holding a folder's files inside the binary. The path is relative to the
/// package's `Cargo.toml`, and names that start with a dot are left out.
///
/// Editing a file rebuilds the game. Cargo notices an added file only if a build script prints
/// `cargo::rerun-if-changed=assets`, or at the next rebuild.
#[macro_export]
macro_rules! embed_assets {
    ($folder:literal) => {
        $crate::assets::AssetRoot::embedded($crate::__private::embedded_files!($folder))
    };
}
