//! What a loader is given.

use std::any::TypeId;
use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ignifx_format::{Problem, Problems, Source};
use serde::de::DeserializeOwned;

use super::address::{Address, fold};
use super::kind::{AssetInfo, Value};
use super::slot::Key;
use super::table::{Decoded, Job, Parts};
use super::workers::Shared;
use super::{AnyAsset, Asset, AssetReader, AssetType, LoadError};
use crate::{Code, Error, Layers, Result, schema};

/// Reads are cut to this, so that progress moves and a cancelled load stops soon.
const CHUNK: usize = 1 << 20;

/// The file that a loader is decoding, and its way to other assets.
///
/// Take it whole with [`bytes`](Self::bytes), [`text`](Self::text) or [`json`](Self::json), or
/// stream it through [`Read`].
pub struct AssetFile<'a> {
    shared: &'a Arc<Shared>,
    job: &'a Job,
    reader: AssetReader,
    parts: Parts,
    dependencies: Vec<AnyAsset>,
    optional: Vec<AnyAsset>,
    named_by_fields: Vec<(AnyAsset, Problem)>,
    other_files: RefCell<Vec<String>>,
}

impl<'a> AssetFile<'a> {
    pub(super) fn open(shared: &'a Arc<Shared>, job: &'a Job) -> Result<Self> {
        let reader = shared.root.open(job.slot.key.address.path())?;
        job.slot.counters.size.store(reader.size(), Relaxed);
        let (parts, dependencies, optional, named_by_fields, other_files) = Default::default();
        Ok(Self {
            shared,
            job,
            reader,
            parts,
            dependencies,
            optional,
            named_by_fields,
            other_files,
        })
    }

    pub(super) fn into_decoded(self, value: Value) -> Decoded {
        let Self { parts, dependencies, optional, named_by_fields, other_files, .. } = self;
        let other_files = other_files.into_inner();
        Decoded { value, parts, dependencies, optional, named_by_fields, other_files }
    }

    /// The file's address, without any `#fragment`.
    pub fn address(&self) -> &str {
        self.job.slot.key.address.path()
    }

    /// What follows `#` in the address, for a loader that has no parts.
    pub fn fragment(&self) -> Option<&str> {
        self.job.slot.key.address.fragment()
    }

    /// The file's size in bytes, known before anything is read.
    pub fn size(&self) -> u64 {
        self.reader.size()
    }

    /// Reads the rest of the file.
    ///
    /// # Errors
    /// If the file cannot be read, or the load was cancelled.
    pub fn bytes(&mut self) -> Result<Vec<u8>, LoadError> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(self.size())?)?;
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Reads the rest as text: UTF-8, or UTF-16 with a byte-order mark. The mark is left out.
    ///
    /// # Errors
    /// As [`bytes`](Self::bytes), and if it is in another encoding, has a NUL or is 512 MiB or more.
    pub fn text(&mut self) -> Result<String, LoadError> {
        Ok(self.source()?.text().to_owned())
    }

    /// Reads the rest as JSON, as forgivingly as a scene: comments, trailing commas, `5.0` for an
    /// integer, and `hitPoints` for `hit_points`. An error gives the line and column. A key that
    /// a struct does not have is a warning, in the log and from `check`, unless it begins with `$`.
    ///
    /// # Errors
    /// As [`text`](Self::text), and if it is not JSON or not a `T`.
    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T, LoadError> {
        let mut warnings = Problems::default();
        let value = super::json::read(self.source()?, &mut warnings);
        self.warn(warnings);
        Ok(value?)
    }

    /// For the engine's own formats, whose warnings have a place in the file.
    #[doc(hidden)]
    pub fn warn(&self, warnings: Problems) {
        self.report(warnings.into_sorted());
    }

    pub(in crate::kernel) fn report(&self, warnings: Vec<Problem>) {
        self.shared.warn(warnings);
    }

    /// The address of `path`, which is relative to this file's folder.
    pub fn sibling(&self, path: &str) -> String {
        match self.address().rsplit_once('/') {
            Some((folder, _)) => format!("{folder}/{path}"),
            None => path.to_owned(),
        }
    }

    /// Reads another file now, such as the buffer that belongs to a model. Reloading that file
    /// reloads this one.
    ///
    /// # Errors
    /// If the address is malformed, or the file is missing, unreadable, or 512 MiB or more.
    pub fn read_other(&self, address: &str) -> Result<Vec<u8>, LoadError> {
        self.other_files.borrow_mut().push(fold(Address::parse(address)?.path()));
        Ok(self.shared.root.read(address)?)
    }

    /// Loads another asset, which this one then keeps loaded. This one is delivered only with it,
    /// and fails if it fails. The handle is for storing: its value is not there yet.
    pub fn dependency<T: AssetType>(&mut self, address: &str) -> Asset<T> {
        self.depend(address, T::__INFO).typed()
    }

    /// A [`dependency`](Self::dependency) whose type follows from its extension.
    ///
    /// # Errors
    /// As [`Assets::load_any`](super::Assets::load_any).
    pub fn dependency_any(&mut self, address: &str) -> Result<AnyAsset> {
        let kind = self.shared.kinds.by_extension(&Address::parse(address)?)?;
        Ok(self.depend(address, kind))
    }

    /// Has `address` loaded and kept with this asset, if it can be. Nothing is said if it cannot.
    pub(in crate::kernel) fn prefetch(&mut self, address: &str) {
        if self.dependency_any(address).is_ok() {
            self.optional.extend(self.dependencies.pop());
        }
    }

    /// As [`dependency`](Self::dependency), but if that asset fails, the failure is logged and this
    /// one loads all the same.
    pub fn optional_dependency<T: AssetType>(&mut self, address: &str) -> Asset<T> {
        let handle = self.dependency::<T>(address);
        self.optional.extend(self.dependencies.pop());
        self.shared.log_failure_of(&handle);
        handle
    }

    /// An optional dependency, as the value of a field. If it fails, `if_failed` is logged with
    /// the reason.
    pub(in crate::kernel) fn field_dependency(
        &mut self,
        address: &str,
        type_id: TypeId,
        if_failed: Problem,
    ) -> Result<schema::Value> {
        let kind = self.shared.kinds.by_type(type_id, address)?;
        let held = self.shared.request(address, kind, self.job.priority);
        let value = held.as_dependency();
        self.named_by_fields.push((held.uncounted(), if_failed));
        self.optional.push(held);
        Ok(value)
    }

    pub(in crate::kernel) fn layers(&self) -> Layers {
        self.shared.layers().clone()
    }

    /// Fails unless the file is named as one of the type that is being loaded. Any object would
    /// otherwise load as any `#[data]` type, with every field at its default.
    pub(super) fn check_extension(&self) -> Result {
        let Key { address, kind } = &self.job.slot.key;
        if self.shared.kinds.is_named_as(address, kind) {
            return Ok(());
        }
        let message = match kind.fit(address) {
            Some(_) => "a longer extension makes it the file of another type".to_owned(),
            None => format!("the file's name must end in `.{}`", kind.extensions.join("` or `.")),
        };
        Err(Error::new(Code::WRONG_EXTENSION, message))
    }

    /// Offers `value` at the address `file#name`. See [`Load::HAS_PARTS`](super::Load::HAS_PARTS).
    pub fn part<T: AssetType>(&mut self, name: impl Into<String>, value: T) -> Arc<T> {
        let value = Arc::new(value);
        self.parts.insert(name.into(), (T::__INFO, value.clone()));
        value
    }

    /// Says how far the load has come, from 0 to 1, in place of the share of bytes read.
    pub fn set_progress(&self, fraction: f32) {
        if fraction >= 0.0 {
            let bits = fraction.max(f32::MIN_POSITIVE).to_bits();
            self.job.slot.counters.reported.store(bits, Relaxed);
        }
    }

    pub(in crate::kernel) fn source(&mut self) -> Result<Arc<Source>, LoadError> {
        Source::check_size(self.address(), self.size())?;
        let bytes = self.bytes()?;
        Ok(Source::decode(self.address(), &bytes)?)
    }

    fn depend(&mut self, address: &str, kind: &'static AssetInfo) -> AnyAsset {
        let held = self.shared.request(address, kind, self.job.priority);
        let handle = held.uncounted();
        self.dependencies.push(held);
        handle
    }
}

impl std::fmt::Debug for AssetFile<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AssetFile").field("address", &self.address()).finish_non_exhaustive()
    }
}

impl Read for AssetFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.job.slot.is_retired() {
            return Err(io::Error::other("the asset is no longer wanted"));
        }
        let end = buffer.len().min(CHUNK);
        let count = self.reader.read(&mut buffer[..end])?;
        self.job.slot.counters.read.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}
