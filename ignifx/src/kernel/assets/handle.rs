//! The handles that game code holds.

use std::any::TypeId;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use super::AssetType;
use super::slot::{Key, Slot, Status};
use crate::{Code, Error, Result};

/// Where an asset is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, crate::Capture)]
#[non_exhaustive]
pub enum LoadState {
    /// The handle names no asset.
    Empty,
    /// It, or something it depends on, has not been delivered yet.
    Loading,
    /// Its value can be read.
    Loaded,
    /// It will not load; [`AnyAsset::error`] says why.
    Failed,
    /// It was unloaded, which for a handle that you hold means that its app is gone.
    Released,
}

/// A handle to an asset of any type, or to none. It keeps the asset loaded, as does each clone.
#[derive(Default)]
pub struct AnyAsset {
    pub(super) slot: Option<Arc<Slot>>,
    /// False inside another asset's value. The service tracks those uses itself, so that assets
    /// which name each other can still be unloaded.
    counted: bool,
}

impl AnyAsset {
    pub(super) fn counted(slot: &Arc<Slot>) -> Self {
        slot.retain();
        Self { slot: Some(slot.clone()), counted: true }
    }

    pub(in crate::kernel) fn uncounted(&self) -> Self {
        Self { slot: self.slot.clone(), counted: false }
    }

    pub(super) fn failed(key: Key, error: Error) -> Self {
        Self::counted(&Slot::new(key, Status::Failed(error), Default::default()))
    }

    pub(super) fn key(&self) -> Option<&Key> {
        self.slot.as_ref().map(|slot| &slot.key)
    }

    pub(super) fn typed<T>(self) -> Asset<T> {
        Asset(self, PhantomData)
    }

    /// The address in its canonical spelling; `None` for an empty handle.
    pub fn address(&self) -> Option<&str> {
        self.key().map(|key| key.address.as_str())
    }

    /// The asset type's [`NAME`](AssetType::NAME); `None` for an empty handle.
    pub fn type_name(&self) -> Option<&'static str> {
        self.key().map(|key| key.kind.name)
    }

    /// Where the asset is in its life.
    pub fn state(&self) -> LoadState {
        self.slot.as_ref().map_or(LoadState::Empty, |slot| match *slot.status() {
            Status::Loading { .. } => LoadState::Loading,
            Status::Loaded { .. } => LoadState::Loaded,
            Status::Failed(_) => LoadState::Failed,
            Status::Released => LoadState::Released,
        })
    }

    /// Whether the value can be read.
    pub fn is_loaded(&self) -> bool {
        self.state() == LoadState::Loaded
    }

    /// Why the load failed, if it did.
    pub fn error(&self) -> Option<Error> {
        match &*self.slot.as_ref()?.status() {
            Status::Failed(error) => Some(error.clone()),
            _ => None,
        }
    }

    /// From 0 to 1. It never falls, and is 1 only when nothing is left to wait for.
    pub fn progress(&self) -> f32 {
        self.slot.as_ref().map_or(1.0, |slot| match *slot.status() {
            Status::Loading { progress } => progress,
            _ => 1.0,
        })
    }

    /// 1 once loaded, and one more for each reload; otherwise 0. A cache can compare it.
    pub fn version(&self) -> u32 {
        self.slot.as_ref().map_or(0, |slot| slot.version())
    }

    /// How many handles keep the asset loaded, not counting those inside other assets.
    pub fn handle_count(&self) -> usize {
        self.slot.as_ref().map_or(0, |slot| slot.users())
    }

    /// A typed handle, if the asset is a `T` or this handle is empty.
    pub fn downcast<T: AssetType>(&self) -> Option<Asset<T>> {
        self.holds::<T>().then(|| self.clone().typed())
    }

    pub(super) fn holds<T: AssetType>(&self) -> bool {
        self.key().is_none_or(|key| key.kind.type_id == TypeId::of::<T>())
    }

    /// Gives up an unfinished load: this handle fails with [`Code::LOAD_CANCELLED`], and the work
    /// stops unless another handle wants it. It is too late once the asset is delivered.
    pub fn cancel(&mut self) {
        if let Some(slot) = self.slot.clone().filter(|slot| slot.is_loading()) {
            *self = Self::failed(slot.key.clone(), slot.key.cancellation());
            slot.cancel();
        }
    }

    /// How the load ended; `None` while it goes on.
    pub(in crate::kernel) fn outcome(&self) -> Option<Result> {
        match self.state() {
            LoadState::Loading => None,
            LoadState::Loaded => Some(Ok(())),
            _ => Some(Err(self.error().unwrap_or_else(|| self.not_loaded()))),
        }
    }

    fn not_loaded(&self) -> Error {
        let error = |message| Error::new(Code::ASSET_NOT_LOADED, message);
        let Some(key) = self.key() else { return error("the asset handle is empty".to_owned()) };
        match self.error() {
            Some(cause) => error(format!("{key} has no value: {cause}")).caused_by(cause),
            None if self.state() == LoadState::Released => error(format!("{key} was unloaded")),
            None => error(format!("{key} is still loading; yield it in a coroutine to wait")),
        }
    }
}

impl Clone for AnyAsset {
    fn clone(&self) -> Self {
        self.slot.as_ref().map_or_else(Self::default, Self::counted)
    }
}

impl Drop for AnyAsset {
    fn drop(&mut self) {
        if let Some(slot) = self.slot.as_ref().filter(|_| self.counted) {
            slot.release();
        }
    }
}

impl PartialEq for AnyAsset {
    fn eq(&self, other: &Self) -> bool {
        self.slot.as_ref().map(Arc::as_ptr) == other.slot.as_ref().map(Arc::as_ptr)
    }
}

impl Eq for AnyAsset {}

// By address, not by pointer, so that a map with a fixed hasher iterates alike in every run.
impl Hash for AnyAsset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl fmt::Debug for AnyAsset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key() {
            Some(key) => write!(f, "Asset({key}, {:?})", self.state()),
            None => f.write_str("Asset(empty)"),
        }
    }
}

/// A handle to an asset of type `T`, or by default to none. It keeps the asset loaded, as does
/// each clone.
///
/// It derefs to [`AnyAsset`] for its state, address and progress.
pub struct Asset<T>(AnyAsset, PhantomData<fn() -> T>);

impl<T: AssetType> Asset<T> {
    /// The value, if it is loaded. Ask again each frame to follow reloads.
    pub fn get(&self) -> Option<Arc<T>> {
        self.0.slot.as_ref()?.value()?.downcast().ok()
    }

    /// The value, or else the reason that there is none.
    ///
    /// # Errors
    /// IGX-0501 if the handle is empty, or its asset is loading, has failed or was unloaded.
    pub fn value(&self) -> Result<Arc<T>> {
        self.get().ok_or_else(|| self.0.not_loaded())
    }

    /// See [`AnyAsset::cancel`].
    pub fn cancel(&mut self) {
        self.0.cancel();
    }
}

impl<T> Deref for Asset<T> {
    type Target = AnyAsset;

    fn deref(&self) -> &AnyAsset {
        &self.0
    }
}

impl<T> From<Asset<T>> for AnyAsset {
    fn from(asset: Asset<T>) -> Self {
        asset.0
    }
}

// Derives would ask the same of `T`.
impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        self.0.clone().typed()
    }
}

impl<T> Default for Asset<T> {
    fn default() -> Self {
        AnyAsset::default().typed()
    }
}

impl<T> PartialEq for Asset<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Asset<T> {}

impl<T> Hash for Asset<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Asset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
