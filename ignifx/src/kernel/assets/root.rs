//! The sources that addresses are looked up in.

use std::any::Any;
use std::fmt;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignifx_format::Source;
use ignifx_format::address::{MEMORY, list, nearest, respell};
use ignifx_format::limits::FILE_BYTES;

use super::address::Address;
use super::{AssetReader, AssetSource, LoadError};
use crate::kernel::error::panics::panic_error;
use crate::platform::source::{Embedded, Folder, refused};
use crate::{Code, Error, Result};

/// What addresses are relative to: a folder, files inside the binary, or any other [`AssetSource`].
///
/// The default is [`AssetRoot::find("assets")`](Self::find). A path converts into a root, and
/// [`embed_assets!`](crate::embed_assets) makes an embedded one.
#[derive(Clone)]
pub struct AssetRoot(Vec<Arc<dyn AssetSource>>);

impl AssetRoot {
    /// Exactly this folder.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self::source(Folder::At(path.into()))
    }

    /// The first folder called `name` that is in the package cargo is running, beside the
    /// executable, in the package that was built from, in a cargo project above the executable, or
    /// in the working directory.
    pub fn find(name: impl Into<PathBuf>) -> Self {
        Self::source(Folder::Named(name.into()))
    }

    /// These files, each with its address.
    pub fn embedded(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self::source(Embedded(files))
    }

    /// The files of a source of your own.
    pub fn source(source: impl AssetSource) -> Self {
        Self(vec![Arc::new(source)])
    }

    /// This root, with `fallback` for the files that it lacks: a mod over the game's own assets.
    #[must_use]
    pub fn or(mut self, fallback: impl Into<Self>) -> Self {
        self.0.extend(fallback.into().0);
        self
    }

    /// The folders on disk, in the order they are searched.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().filter_map(|source| as_folder(&**source).map(Folder::path))
    }

    /// Whether there is a readable file at `address`.
    pub fn contains(&self, address: &str) -> bool {
        Address::parse(address).is_ok_and(|address| {
            guarded(&address, || Ok(self.try_open(address.path())?.is_some())).unwrap_or(false)
        })
    }

    /// The address of every file that the sources list, sorted.
    ///
    /// # Errors
    /// IGX-0505 if a source fails.
    pub fn addresses(&self) -> Result<Vec<String>> {
        let listed =
            self.0.iter().map(|source| guarded("the list of assets", || source.addresses()));
        let mut all = listed.collect::<Result<Vec<_>>>()?.concat();
        all.sort();
        all.dedup();
        Ok(all)
    }

    /// Reads a whole file, on this thread.
    ///
    /// # Errors
    /// IGX-2400 if the address is malformed, IGX-2401 if there is no such file, IGX-0505 if it
    /// cannot be read, and IGX-2302 if it has 512 MiB or more.
    pub fn read(&self, address: &str) -> Result<Vec<u8>> {
        let check_size = |size| {
            Source::check_size(address, size)
                .map_err(|problem| Error::new(Code::FILE_LIMIT, problem.located()))
        };
        let parsed = Address::parse(address)?;
        guarded(&parsed, || {
            let reader = self.open(parsed.path())?;
            check_size(reader.size())?;
            let mut bytes = Vec::with_capacity(reader.size() as usize);
            // The source may be wrong about the size.
            check_size(reader.take(FILE_BYTES as u64).read_to_end(&mut bytes)? as u64)?;
            Ok(bytes)
        })
    }

    /// The same root, whatever becomes of the working directory.
    pub(super) fn into_absolute(mut self) -> Self {
        for source in &mut self.0 {
            if let Some(folder) = as_folder(&**source) {
                *source = Arc::new(folder.to_absolute());
            }
        }
        self
    }

    /// `path` is that of a parsed address. The caller catches panics, those of the reader too.
    pub(super) fn open(&self, path: &str) -> Result<AssetReader> {
        self.try_open(path)?.ok_or_else(|| self.not_found(path))
    }

    fn try_open(&self, path: &str) -> Result<Option<AssetReader>> {
        // What follows this prefix has not been validated, and is no file's name.
        if path.starts_with(MEMORY) {
            return Ok(None);
        }
        let open = |source: &Arc<dyn AssetSource>| {
            let failed = |cause| coded(format_args!("\"{path}\" from {}", source.name()), cause);
            open_in_any_case(&**source, path).map_err(failed).transpose()
        };
        self.0.iter().find_map(open).transpose()
    }

    fn not_found(&self, path: &str) -> Error {
        let advice = if self.0.iter().all(|it| as_folder(&**it).is_some_and(|it| !it.exists())) {
            ", which is not a folder; create it, or name another with `AssetOptions::root`".into()
        } else {
            // Folders are walked lazily, since only so many names are compared.
            let others = self.0.iter().filter(|it| as_folder(&***it).is_none());
            let listed = others.flat_map(|it| it.addresses().unwrap_or_default());
            nearest(path, listed.chain(self.folders().flat_map(list).flatten()))
                .map_or_else(String::new, |near| format!("; did you mean \"{near}\"?"))
        };
        Error::new(Code::ASSET_NOT_FOUND, format!("there is no \"{path}\" in {self:?}{advice}"))
    }
}

impl Default for AssetRoot {
    fn default() -> Self {
        Self::find("assets")
    }
}

impl<P: AsRef<Path>> From<P> for AssetRoot {
    fn from(path: P) -> Self {
        Self::folder(path.as_ref())
    }
}

impl fmt::Debug for AssetRoot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(|source| source.name())).join(" or "))
    }
}

fn as_folder(source: &dyn AssetSource) -> Option<&Folder> {
    (source as &dyn Any).downcast_ref()
}

fn open_in_any_case(
    source: &dyn AssetSource,
    path: &str,
) -> Result<Option<AssetReader>, LoadError> {
    let exact = source.open(path)?;
    // A folder matches case by itself, one level at a time, which is cheaper than listing it all.
    if exact.is_some() || as_folder(source).is_some() {
        return Ok(exact);
    }
    let listed = respell(path, source.addresses()?.into_iter()).map_err(refused)?;
    listed.map_or(Ok(None), |address| source.open(&address))
}

/// Runs code that calls a source, which may be the game's and may panic.
fn guarded<T>(what: impl fmt::Display, read: impl FnOnce() -> Result<T, LoadError>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(read));
    let outcome = outcome.unwrap_or_else(|it| Err(panic_error(&*it).message().into()));
    outcome.map_err(|cause| coded(what, cause))
}

fn coded(what: impl fmt::Display, cause: LoadError) -> Error {
    let foreign = |cause: LoadError| {
        Error::new(Code::LOAD_FAILED, format!("cannot read {what}: {cause}")).caused_by(cause)
    };
    cause.downcast().map_or_else(foreign, |own| *own)
}
