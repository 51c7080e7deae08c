//! Files that a game loads, shares and unloads.
//!
//! [`Assets`] loads a file by its address and gives an [`Asset`], which keeps it loaded. A struct
//! with [`#[data]`](macro@crate::data) is read from a JSON object of its fields. For any other
//! format, a type becomes an asset with [`#[asset]`](macro@crate::asset), and gets a loader with
//! [`Load`].
//!
//! ```
//! use ignifx::assets::AssetRoot;
//! use ignifx::prelude::*;
//!
//! #[asset(extensions("motto"), register = false)]
//! struct Motto(String);
//!
//! impl Load for Motto {
//!     fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
//!         file.text().map(Self)
//!     }
//! }
//!
//! let root = AssetRoot::embedded(&[("guild.motto", b"Onward")]);
//! let mut app = App::builder().assets(AssetOptions::new().root(root).register::<Motto>()).build()?;
//! let motto = app.world().assets().load::<Motto>("guild.motto");
//! assert!(motto.get().is_none());
//! app.step(1.0 / 60.0)?;
//! assert_eq!(motto.value()?.0, "Onward");
//! # Ok::<(), ignifx::Error>(())
//! ```

mod address;
mod batch;
mod capture;
mod codes;
mod collect;
pub(in crate::kernel) mod data;
mod field;
mod file;
mod handle;
mod install;
mod json;
pub(in crate::kernel) mod kind;
mod options;
mod progress;
mod publish;
mod root;
mod service;
mod slot;
mod table;
mod wait;
mod workers;

pub use batch::AssetBatch;
pub(in crate::kernel) use capture::{
    AssetCodec, MADE, await_saved, keep_made, lend_made, made_numbered, met_made, offer_made,
    save_made,
};
pub use file::AssetFile;
pub use handle::{AnyAsset, Asset, LoadState};
pub use install::AssetReplaced;
pub(in crate::kernel) use install::deliver_assets;
pub use kind::{AssetType, Load};
pub use options::AssetOptions;
pub use progress::LoadProgress;
pub use root::AssetRoot;
pub use service::Assets;

pub use crate::platform::source::{AssetReader, AssetSource, LoadError};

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
