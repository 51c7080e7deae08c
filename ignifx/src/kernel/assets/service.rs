//! The game thread's side of loading.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::mem;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::sync::Arc;

use ignifx_format::Problem;
use rustc_hash::FxHashSet;

use super::address::Address;
use super::kind::{AssetInfo, Kinds, Value};
use super::slot::{Key, Status};
use super::table::Outbox;
use super::workers::Shared;
use super::{AnyAsset, Asset, AssetBatch, AssetOptions, AssetRoot, AssetType, LoadProgress};
use crate::kernel::world::panic_error;
use crate::{Code, Error, Layers, Result};

/// Loads, shares and unloads an app's assets. [`World::assets`](crate::World::assets) gives it.
///
/// Files are read and decoded on other threads. What they yield becomes visible at one point of
/// the frame, the *delivery* in `PreUpdate`.
pub struct Assets {
    pub(super) shared: Arc<Shared>,
    options: AssetOptions,
    blocking: Cell<bool>,
    unload_delay: Cell<f32>,
    priority: Cell<i32>,
    added: Cell<u64>,
    /// Handles held for a game that has nowhere to hold them. See [`keep`](Self::keep).
    kept: RefCell<FxHashSet<AnyAsset>>,
    /// The last asset that was made of a type which a save cannot hold, and where.
    pub(super) unsaveable: Cell<Option<(&'static AssetInfo, &'static Location<'static>)>>,
}

impl Assets {
    pub(super) fn new(options: AssetOptions) -> Result<Self> {
        let unload_delay = options.unload_delay;
        let assets = Self::unchecked(options);
        assets.shared.kinds.check_names()?;
        assets.shared.kinds.check_data_extensions()?;
        assets.set_unload_delay(unload_delay)?;
        Ok(assets)
    }

    pub(in crate::kernel) fn unchecked(options: AssetOptions) -> Self {
        let (root, kinds) = (options.root.clone().into_absolute(), Kinds::new(&options.kinds));
        Self {
            shared: Shared::new(root, kinds, options.workers),
            blocking: Cell::new(options.blocking.unwrap_or(true)),
            unload_delay: Cell::new(options.unload_delay),
            priority: Cell::new(0),
            added: Cell::new(0),
            kept: RefCell::default(),
            unsaveable: Cell::new(None),
            options,
        }
    }

    /// A new service with the same options, and nothing loaded.
    pub(in crate::kernel) fn with_root(&self, root: AssetRoot) -> Self {
        let assets = Self::unchecked(self.options.clone().root(root));
        assets.set_layers(&self.shared.layers());
        assets
    }

    /// Tells the loaders what the layers are called.
    pub(in crate::kernel) fn set_layers(&self, layers: &Layers) {
        *self.shared.layers() = layers.clone();
    }

    /// Starts loading `address` as a `T`, or joins the load or the asset that is there already.
    ///
    /// If the address is malformed or `T` has no loader, the handle has failed on return.
    pub fn load<T: AssetType>(&self, address: &str) -> Asset<T> {
        let asset = self.request_quietly(address, T::__INFO);
        self.shared.log_failure_of(&asset);
        asset.typed()
    }

    /// Loads `address` as the type with the longest matching extension.
    ///
    /// # Errors
    /// IGX-2400 if the address is malformed; IGX-0504 if no type has its extension, or two do.
    pub fn load_any(&self, address: &str) -> Result<AnyAsset> {
        self.try_request(address, self.shared.kinds.by_extension(&Address::parse(address)?)?)
    }

    /// Loads `address` as a type that is known only at run time.
    pub(in crate::kernel) fn load_of_type(&self, address: &str, id: TypeId) -> Result<AnyAsset> {
        self.try_request(address, self.shared.kinds.by_type(id, address)?)
    }

    /// Loads a type that is known only at run time, for a caller that reports a failure itself. It
    /// gives a handle, failed if need be, unless the type is not a registered asset type.
    pub(in crate::kernel) fn load_quietly(&self, address: &str, id: TypeId) -> Result<AnyAsset> {
        Ok(self.request_quietly(address, self.shared.kinds.by_type(id, address)?))
    }

    pub(super) fn request_quietly(&self, address: &str, kind: &'static AssetInfo) -> AnyAsset {
        self.shared.request(address, kind, self.priority.get())
    }

    /// As [`load_quietly`](Self::load_quietly), with the type that the extension gives.
    pub(in crate::kernel) fn load_any_quietly(&self, address: &str) -> Result<AnyAsset> {
        let kind = self.shared.kinds.by_extension(&Address::parse(address)?)?;
        Ok(self.request_quietly(address, kind))
    }

    /// The [`NAME`](AssetType::NAME) of the type that [`load_any`](Self::load_any) would choose.
    pub fn type_name_for(&self, address: &str) -> Option<&'static str> {
        Some(self.shared.kinds.by_extension(&Address::parse(address).ok()?).ok()?.name)
    }

    /// Loads each address as [`load_any`](Self::load_any) does.
    ///
    /// # Errors
    /// As `load_any`, for the first address that is refused.
    pub fn load_all(
        &self,
        addresses: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<AssetBatch> {
        addresses.into_iter().map(|address| self.load_any(address.as_ref())).collect()
    }

    /// Gives the loads that `request` makes a priority other than 0. Higher ones leave the queue
    /// first, and pass their priority on to their dependencies.
    pub fn with_priority<R>(&self, priority: i32, request: impl FnOnce(&Self) -> R) -> R {
        struct Restore<'a>(&'a Cell<i32>, i32);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let _restore = Restore(&self.priority, self.priority.replace(priority));
        request(self)
    }

    /// Blocks until `asset` has loaded or failed, and delivers it and its dependencies at once.
    ///
    /// # Errors
    /// Why the load failed; IGX-0501 if the handle is empty or belongs to another app.
    pub fn wait(&self, asset: &AnyAsset) -> Result {
        if let Some(key) = asset.key().filter(|_| asset.outcome().is_none()) {
            // The caller gets the failure.
            if let Some(entry) = self.shared.lock().entries.get_mut(key) {
                entry.log_failure = false;
            }
            self.shared.finish(key);
        }
        asset.outcome().unwrap_or_else(|| {
            Err(Error::new(Code::ASSET_NOT_LOADED, format!("{asset:?} belongs to another app")))
        })
    }

    /// [`load`](Self::load), then [`wait`](Self::wait).
    ///
    /// # Errors
    /// Why the load failed: IGX-0505, with the reason as its `source`, or IGX-2400 or IGX-0504.
    pub fn load_now<T: AssetType>(&self, address: &str) -> Result<Asset<T>> {
        let asset = self.shared.request(address, T::__INFO, i32::MAX);
        self.wait(&asset).map(|()| asset.typed())
    }

    /// The value at `address` if it is loaded. This neither loads it nor keeps it loaded.
    pub fn get<T: AssetType>(&self, address: &str) -> Option<Arc<T>> {
        let key = Key { address: Address::parse(address).ok()?, kind: T::__INFO };
        self.shared.lock().entries.get(&key)?.slot.value()?.downcast().ok()
    }

    /// Makes an asset of a value, loaded at once, at a new `memory:` address.
    #[track_caller]
    pub fn add<T: AssetType>(&self, value: T) -> Asset<T> {
        if T::__INFO.codec.is_none() {
            self.unsaveable.set(Some((T::__INFO, Location::caller())));
        }
        self.add_value(self.reserve_serials(1), T::__INFO, Arc::new(value)).typed()
    }

    /// The first of `count` numbers that no made asset has had.
    pub(super) fn reserve_serials(&self, count: u64) -> u64 {
        self.added.replace(self.added.get() + count) + 1
    }

    /// Adds a value as `memory:serial`, or under a new number if `add_at` has taken that one.
    pub(super) fn add_value(
        &self,
        mut serial: u64,
        kind: &'static AssetInfo,
        value: Value,
    ) -> AnyAsset {
        loop {
            let key = Key { address: Address::memory(serial), kind };
            if !self.shared.lock().entries.contains_key(&key) {
                return self.put(key, value);
            }
            serial = self.reserve_serials(1);
        }
    }

    /// Makes `value` what loads of `address` get. If that asset is in use already, its value is
    /// replaced at the next delivery, as by a reload.
    ///
    /// # Errors
    /// IGX-2400 if the address is malformed.
    pub fn add_at<T: AssetType>(&self, address: &str, value: T) -> Result<Asset<T>> {
        let key = Key { address: Address::parse(address)?, kind: T::__INFO };
        Ok(self.put(key, Arc::new(value)).typed())
    }

    /// Reads the file at `address` again for each loaded asset that came from it, and says whether
    /// there was one. Handles stay valid, and keep the old value if the file is now bad.
    pub fn reload(&self, address: &str) -> bool {
        let Some(address) = Address::parse(address).ok().filter(|it| !it.is_memory()) else {
            return false;
        };
        let mut state = self.shared.lock();
        let loaded = state.readers_of(address.path()).filter(|&key| {
            !state.entries[key].slot.is_loading()
                && key.kind.decode.is_some()
                && self.shared.kinds.whole(&key.address, key.kind).is_none()
        });
        let keys: Vec<Key> = loaded.cloned().collect();
        keys.iter().for_each(|key| state.enqueue(key));
        self.shared.wake_workers(&mut state);
        !keys.is_empty()
    }

    /// Keeps `asset` loaded until [`unload_unused`](Self::unload_unused).
    pub(in crate::kernel) fn keep(&self, asset: &AnyAsset) {
        let mut kept = self.kept.borrow_mut();
        if !kept.contains(asset) {
            kept.insert(asset.clone());
        }
    }

    /// Unloads every unused asset without waiting for the delay, and says how many there were.
    /// That includes the prefabs kept for [`World::instantiate`](crate::World::instantiate).
    pub fn unload_unused(&self) -> usize {
        self.kept.take();
        let mut total = 0;
        // A value that goes may have held the last handle to another.
        loop {
            let count = self.shared.lock().unload_unused();
            self.drop_unloaded();
            if count == 0 {
                return total;
            }
            total += count;
        }
    }

    /// How many seconds of frame time an unused asset stays loaded.
    pub fn unload_delay(&self) -> f32 {
        self.unload_delay.get()
    }

    /// Changes the delay: 0 unloads at the next delivery, and infinity never.
    ///
    /// # Errors
    /// IGX-2402 if it is negative or not a number.
    pub fn set_unload_delay(&self, seconds: f32) -> Result {
        if seconds.is_nan() || seconds < 0.0 {
            let message = format!("the unload delay must be 0 or more, not {seconds}");
            return Err(Error::new(Code::BAD_ASSET_OPTION, message));
        }
        self.unload_delay.set(seconds);
        Ok(())
    }

    /// Whether each frame waits for the loads requested before it.
    pub fn is_blocking(&self) -> bool {
        self.blocking.get()
    }

    /// See [`AssetOptions::blocking`].
    pub fn set_blocking(&self, blocking: bool) {
        self.blocking.set(blocking);
    }

    /// How far loading had come at the last delivery.
    pub fn progress(&self) -> LoadProgress {
        self.shared.lock().totals.shown
    }

    /// What addresses are relative to.
    pub fn root(&self) -> &AssetRoot {
        &self.shared.root
    }

    /// Makes finished loads visible, and unloads what has been unused for long enough, `dt`
    /// seconds after the last call.
    pub(super) fn deliver(&mut self, dt: f32) -> (Outbox, Option<LoadProgress>) {
        let mut state = self.shared.drain_queue(self.blocking.get());
        // First, so that an asset nobody waited for is there for at least a frame.
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        state.unload_expired(dt.into(), self.unload_delay.get().into());
        if mem::take(&mut state.has_results) {
            let pending = state.pending.clone();
            state.publish_ready(&pending);
        }
        let progress = state.publish_progress();
        drop(state);
        self.drop_unloaded();
        let outbox = mem::take(&mut self.shared.lock().outbox);
        outbox.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        (outbox, progress)
    }

    /// Runs `load`, and gives what that would have logged too: the warnings about files, and the
    /// failures of optional dependencies.
    pub(in crate::kernel) fn with_warnings<R>(
        &self,
        load: impl FnOnce() -> R,
    ) -> (R, Vec<Problem>, Vec<Error>) {
        self.shared.lock().file_warnings = Some(Vec::new());
        let result = load();
        let mut state = self.shared.drain_queue(true);
        let mut warnings = state.file_warnings.take().unwrap_or_default();
        // Sorted, so that the order does not depend on which worker finished first.
        warnings.sort_by(|a, b| a.source.name().cmp(b.source.name()));
        (result, warnings, mem::take(&mut state.outbox.warnings))
    }

    fn try_request(&self, address: &str, kind: &'static AssetInfo) -> Result<AnyAsset> {
        let asset = self.request_quietly(address, kind);
        asset.error().map_or(Ok(()), Err)?;
        self.shared.log_failure_of(&asset);
        Ok(asset)
    }

    fn put(&self, key: Key, value: Value) -> AnyAsset {
        // A load that is under way would otherwise race with this value.
        self.shared.finish(&key);
        let mut state = self.shared.lock();
        let Some(entry) = state.entries.get(&key) else {
            let entry = state.insert(key, Status::Loaded { value, version: 1 });
            return AnyAsset::counted(&entry.slot);
        };
        let asset = AnyAsset::counted(&entry.slot);
        state.replace(&key, value);
        asset
    }

    fn drop_unloaded(&self) {
        let unloaded = mem::take(&mut self.shared.lock().outbox.unloaded);
        for (key, value) in unloaded {
            if let Err(payload) = catch_unwind(AssertUnwindSafe(|| drop(value))) {
                let error = panic_error(&*payload).at(format_args!("unloading {key}"));
                self.shared.lock().outbox.errors.push(error);
            }
        }
    }

    fn retire_all(&self) {
        let mut state = self.shared.lock();
        while let Some((key, entry)) = state.entries.first_key_value() {
            let status = if entry.slot.is_loading() {
                let message = format!("the app ended before {key} had loaded");
                Status::Failed(Error::new(Code::LOAD_ABANDONED, message))
            } else {
                Status::Released
            };
            let key = key.clone();
            state.retire(&key, status);
        }
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Assets").field("root", self.root()).finish_non_exhaustive()
    }
}

impl Drop for Assets {
    fn drop(&mut self) {
        // Before, so that loaders stop reading; after, for the dependencies they asked for.
        self.retire_all();
        self.shared.close();
        self.retire_all();
        self.drop_unloaded();
        for error in mem::take(&mut self.shared.lock().outbox.errors) {
            tracing::error!("{error}");
        }
    }
}
