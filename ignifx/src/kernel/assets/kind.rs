//! Asset types, their loaders, and choosing one.

use std::any::{Any, TypeId};
use std::panic::Location;
use std::sync::Arc;

use super::address::{Address, fold};
use super::data::DataType;
use super::{AssetCodec, AssetFile, LoadError};
use crate::{Code, Error, Result};

pub(super) type Value = Arc<dyn Any + Send + Sync>;
type Decode = fn(Option<&Value>, &mut AssetFile<'_>) -> Result<Value, LoadError>;

/// A type that an [`Asset`](super::Asset) can hold. Only `#[data]` and `#[asset]` implement it.
#[diagnostic::on_unimplemented(
    message = "IGX-2412: `{Self}` is not an asset type",
    label = "not an asset type",
    note = "put `#[data(extensions(\"…\"))]` on the type, or `#[asset]` if it has a loader of its own"
)]
pub trait AssetType: Send + Sync + Sized + 'static {
    /// What files and messages call the type, such as `mesh`.
    const NAME: &'static str;

    #[doc(hidden)]
    const __INFO: &'static AssetInfo;

    /// Apart from `__INFO`, so that a `#[data]` type can have a handle to its own kind.
    #[doc(hidden)]
    const __DATA_EXTENSIONS: &'static [&'static str] = &[];
}

/// Makes an asset from a file, on a worker thread. Unloading is dropping.
#[diagnostic::on_unimplemented(
    message = "IGX-2413: `{Self}` has `extensions` but no loader",
    label = "no `impl Load`",
    note = "add `impl Load for {Self}`, with \
            `fn load(file: &mut AssetFile) -> Result<Self, LoadError>`"
)]
pub trait Load: AssetType {
    /// Whether `load` calls [`AssetFile::part`]. If so, all the addresses `file#name` share one
    /// load of `file`.
    const HAS_PARTS: bool = false;

    /// Reads and decodes the file.
    ///
    /// # Errors
    /// Any: it becomes the `source` of the IGX-0505 that the handle fails with.
    fn load(file: &mut AssetFile<'_>) -> Result<Self, LoadError>;

    /// Makes the value that replaces `previous`, which stays in use meanwhile. Write it to carry
    /// something over.
    ///
    /// # Errors
    /// Any: it goes to the app's error handlers, and `previous` stays.
    fn reload(previous: &Self, file: &mut AssetFile<'_>) -> Result<Self, LoadError> {
        let _ = previous;
        Self::load(file)
    }
}

/// An asset type as a value, and an entry of the automatic registry.
#[derive(Debug)]
pub struct AssetInfo {
    pub(super) name: &'static str,
    pub(super) type_id: TypeId,
    pub(super) extensions: &'static [&'static str],
    pub(super) decode: Option<Decode>,
    pub(super) has_parts: bool,
    pub(super) codec: Option<AssetCodec>,
    pub(super) data: Option<DataType>,
    pub(super) location: &'static Location<'static>,
}

impl AssetInfo {
    /// A type that is only made in code, or as a part of another.
    #[track_caller]
    pub const fn in_memory<T: AssetType>() -> Self {
        Self {
            name: T::NAME,
            type_id: TypeId::of::<T>(),
            extensions: &[],
            decode: None,
            has_parts: false,
            codec: None,
            data: None,
            location: Location::caller(),
        }
    }

    /// A type that is loaded from files.
    #[track_caller]
    pub const fn loadable<T: Load>(extensions: &'static [&'static str]) -> Self {
        let decode: Decode = |previous, file| match previous.and_then(|old| old.downcast_ref()) {
            Some(previous) => Ok(Arc::new(T::reload(previous, file)?)),
            None => Ok(Arc::new(T::load(file)?)),
        };
        Self { extensions, decode: Some(decode), has_parts: T::HAS_PARTS, ..Self::in_memory::<T>() }
    }

    /// With the means to save its values, if it has them.
    #[must_use]
    pub const fn saved_by(self, codec: Option<AssetCodec>) -> Self {
        Self { codec, ..self }
    }

    /// The length of the longest extension that fits.
    pub(super) fn fit(&self, address: &Address) -> Option<usize> {
        self.extensions.iter().filter(|end| address.has_extension(end)).map(|end| end.len()).max()
    }
}

inventory::collect!(&'static AssetInfo);

/// Every asset type that an app knows, sorted by name.
pub(super) struct Kinds(Vec<&'static AssetInfo>);

impl Kinds {
    pub(super) fn new(extra: &[&'static AssetInfo]) -> Self {
        let linked = inventory::iter::<&'static AssetInfo>.into_iter();
        let mut kinds: Vec<_> = linked.copied().chain(extra.iter().copied()).collect();
        kinds.sort_by_key(|kind| (kind.name, kind.location, kind.type_id));
        kinds.dedup_by_key(|kind| kind.type_id);
        Self(kinds)
    }

    pub(super) fn check_names(&self) -> Result {
        let clash = self.0.array_windows().find(|[a, b]| a.name == b.name);
        let Some([a, b]) = clash else { return Ok(()) };
        let (name, first, second) = (a.name, a.location, b.location);
        let message = format!(
            "two asset types are named \"{name}\", at {first} and at {second}; \
             give one another `name`"
        );
        Err(Error::new(Code::DUPLICATE_ASSET_TYPE, message))
    }

    /// A data file's name alone tells its type, to `check`, `fmt` and `scene!`.
    pub(super) fn check_data_extensions(&self) -> Result {
        for kind in self.0.iter().filter(|kind| kind.data.is_some()) {
            for other in self.0.iter().filter(|other| other.type_id != kind.type_id) {
                let is_shared =
                    |end: &&&str| other.extensions.iter().any(|it| fold(it) == fold(end));
                if let Some(end) = kind.extensions.iter().find(is_shared) {
                    let (first, second) = (kind.location, other.location);
                    let message = format!(
                        "two asset types have the extension \"{end}\", at {first} and at {second}; \
                         a `#[data]` type needs its own"
                    );
                    return Err(Error::new(Code::DUPLICATE_ASSET_TYPE, message));
                }
            }
        }
        Ok(())
    }

    pub(super) fn data_types(&self) -> impl Iterator<Item = DataType> {
        self.0.iter().filter_map(|kind| kind.data)
    }

    /// Whether `address` has an extension of `kind`, and no other type has a longer one that fits.
    pub(super) fn is_named_as(&self, address: &Address, kind: &AssetInfo) -> bool {
        let own = kind.fit(address);
        own.is_some() && self.0.iter().all(|other| other.fit(address) <= own)
    }

    pub(super) fn by_type(&self, type_id: TypeId, address: &str) -> Result<&'static AssetInfo> {
        self.0.iter().copied().find(|kind| kind.type_id == type_id).ok_or_else(|| {
            let message = format!(
                "the type wanted of \"{address}\" is not a registered asset type; \
                 put `#[asset]` on it, or pass it to `AssetOptions::register`"
            );
            Error::new(Code::NO_LOADER, message)
        })
    }

    pub(super) fn by_name(&self, name: &str) -> Option<&'static AssetInfo> {
        self.0.iter().copied().find(|kind| kind.name == name)
    }

    pub(super) fn by_extension(&self, address: &Address) -> Result<&'static AssetInfo> {
        let longest = self.0.iter().filter_map(|kind| kind.fit(address)).max();
        let mut best =
            self.0.iter().filter(|kind| longest.is_some() && kind.fit(address) == longest);
        let message = match (best.next(), best.next()) {
            (Some(only), None) => return Ok(only),
            (Some(a), Some(b)) => {
                format!("{address} could be a {} or a {}; load it by type", a.name, b.name)
            }
            (None, _) => {
                let known = self.0.iter().flat_map(|kind| kind.extensions);
                let known: Vec<String> = known.map(|end| format!(".{end}")).collect();
                format!("no loader takes {address}; the extensions are: {}", known.join(", "))
            }
        };
        Err(Error::new(Code::NO_LOADER, message))
    }

    /// The type of the file that `address` is a part of, if it is one.
    pub(super) fn whole(
        &self,
        address: &Address,
        part: &'static AssetInfo,
    ) -> Option<&'static AssetInfo> {
        address.fragment()?;
        Some(self.by_extension(address).unwrap_or(part)).filter(|whole| whole.has_parts)
    }
}
