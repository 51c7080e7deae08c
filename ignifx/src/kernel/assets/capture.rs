//! Asset handles in snapshots and save games.
//!
//! A file's asset is saved as its address. One that [`Assets::add`](super::Assets::add) made has no
//! address that another process knows, so its value is saved, once, and handles give its number.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::address::Address;
use super::kind::{AssetInfo, Value};
use super::slot::Key;
use super::{AnyAsset, Asset, AssetBatch, AssetType, Assets};
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::{Code, Error, Result};

const ADDRESS: &str = "$asset";
pub(in crate::kernel) const MADE: &str = "$made";
const TYPE: &str = "type";
const CANCELLED: &str = "cancelled";
const ORDER: &str = "order";
const VALUE: &str = "value";

/// How many made assets may lie inside one another. It keeps a forged file off the stack's end.
const MAX_DEPTH: usize = 64;

/// Saves and loads the values of an asset type that is [`Capture`].
#[derive(Clone, Copy, Debug)]
pub struct AssetCodec {
    pub(super) save: fn(&Value, &mut Saver) -> Result<Data>,
    pub(super) load: fn(&Data, &mut Loader) -> Result<Value>,
}

impl AssetCodec {
    pub(in crate::kernel) const fn of<T: Capture + Send + Sync>() -> Self {
        Self {
            save: |value, saver| {
                value.downcast_ref().map_or(Ok(Data::Null), |it| T::save(it, saver))
            },
            load: |data, loader| Ok(Arc::new(T::load(data, loader)?)),
        }
    }
}

/// The made assets that a save has met, in that order.
#[derive(Default)]
struct Met {
    assets: Vec<AnyAsset>,
    numbers: FxHashMap<AnyAsset, usize>,
}

enum Made {
    Saved(Data),
    Loading,
    Loaded(AnyAsset),
}

#[derive(Default)]
struct Wanted {
    made: Vec<Made>,
    /// The number that the oldest of them gets in its address.
    first_serial: u64,
    depth: usize,
    /// Asked for as they are met and awaited together, so that they load in parallel.
    files: BTreeMap<Key, AnyAsset>,
}

impl AnyAsset {
    fn save_handle(&self, names_type: bool, saver: &mut Saver) -> Result<Data> {
        let Some(key) = self.key() else { return Ok(Data::Null) };
        // Keeps it loaded: one from `add_at` could not be read again.
        saver.lend(|| self.clone());
        let mut record = Vec::new();
        if let Some(serial) = key.address.serial().filter(|_| self.is_loaded()) {
            if saver.wants_sort_key() {
                return serial.save(saver);
            }
            if !saver.stays_in_process {
                codec_of(key.kind)?;
            }
            let Met { assets, numbers } = saver.shared();
            let number = *numbers.entry(self.clone()).or_insert_with(|| {
                assets.push(self.clone());
                assets.len() - 1
            });
            record.push((MADE.into(), number.save(saver)?));
        } else {
            record.push((ADDRESS.into(), Data::Text(key.address.as_str().to_owned().into())));
        }
        if names_type {
            record.push((TYPE.into(), Data::Text(key.kind.name.into())));
        }
        if self.error().is_some_and(|error| error.code() == Code::LOAD_CANCELLED) {
            record.push((CANCELLED.into(), Data::Bool(true)));
        }
        Ok(Data::Record(record))
    }

    fn load_handle(data: &Data, kind: &'static AssetInfo, loader: &mut Loader) -> Result<Self> {
        if let Some(number) = data.get(MADE) {
            return load_made(usize::load(number, loader)?, kind, loader);
        }
        let address = data.get(ADDRESS).ok_or_else(|| data.mismatch("an asset"))?.text()?;
        if data.get(CANCELLED).is_some() {
            let key = Key { address: Address::verbatim(address), kind };
            return Ok(Self::failed(key.clone(), key.cancellation()));
        }
        let asset = loader.world.assets().request_quietly(address, kind);
        loader.shared::<Wanted>().files.extend(asset.key().cloned().zip(Some(asset.clone())));
        Ok(asset)
    }
}

fn codec_of(kind: &AssetInfo) -> Result<AssetCodec> {
    kind.codec.ok_or_else(|| {
        let message = format!(
            "a {} that `Assets::add` made cannot be saved, since its type is not `Capture`; derive \
             that, or give it an address with `add_at` whenever the game starts",
            kind.name
        );
        Error::new(Code::ASSET_NOT_CAPTURED, message)
    })
}

fn load_made(number: usize, kind: &'static AssetInfo, loader: &mut Loader) -> Result<AnyAsset> {
    let unfit = |why: &str| {
        Error::new(Code::SAVE_MISMATCH, format!("the saved {} number {number} {why}", kind.name))
    };
    let Wanted { made, depth, first_serial, .. } = loader.shared();
    let serials = *first_serial..*first_serial + made.len() as u64;
    let entry = made.get_mut(number).ok_or_else(|| unfit("is missing"))?;
    let data = match entry {
        Made::Loaded(asset) if asset.type_name() == Some(kind.name) => return Ok(asset.clone()),
        Made::Saved(data) if data.get(TYPE) == Some(&Data::Text(kind.name.into())) => {
            std::mem::take(data)
        }
        Made::Loading => return Err(unfit("contains itself")),
        _ => return Err(unfit("is of another type")),
    };
    *entry = Made::Loading;
    *depth += 1;
    let value = match data.get(VALUE) {
        _ if *depth > MAX_DEPTH => Err(unfit("lies too deep inside others")),
        Some(value) => codec_of(kind).and_then(|codec| (codec.load)(value, loader)),
        None => Err(unfit("has no value")),
    };
    let asset = value.and_then(|value| {
        let serial = serials.clone().nth(data.load_entry(ORDER, loader)?);
        let serial = serial.ok_or_else(|| unfit("is out of order"))?;
        Ok(loader.world.assets().add_value(serial, kind, value))
    });
    let wanted = loader.shared::<Wanted>();
    wanted.depth -= 1;
    wanted.made[number] = asset.clone().map_or(Made::Saved(data), Made::Loaded);
    asset
}

/// The made asset of this number in the save, whatever its type, if this build can load it.
pub(in crate::kernel) fn made_numbered(number: u64, loader: &mut Loader) -> Option<AnyAsset> {
    let (number, world) = (usize::try_from(number).ok()?, loader.world);
    let kind = match loader.shared::<Wanted>().made.get(number)? {
        Made::Loaded(asset) => return Some(asset.clone()),
        Made::Saved(data) => world.assets().shared.kinds.by_name(data.get(TYPE)?.text().ok()?)?,
        Made::Loading => return None,
    };
    load_made(number, kind, loader).ok()
}

/// The values of the made assets that the save has met, and of those that they hold in turn.
pub(in crate::kernel) fn save_made(saver: &mut Saver) -> Result<Data> {
    let mut list = Vec::new();
    while let Some(slot) =
        saver.shared::<Met>().assets.get(list.len()).and_then(|it| it.slot.clone())
    {
        let (kind, codec) = (slot.key.kind, codec_of(slot.key.kind)?);
        let value = slot.value().map_or(Ok(Data::Null), |value| (codec.save)(&value, saver));
        let value = value.map_err(|error| error.at(&slot.key))?;
        list.push((slot.key.address.serial(), kind.name, value));
    }
    // Sets of them are saved oldest first, so a load has to keep their ages in order.
    let mut serials = Vec::from_iter(list.iter().map(|it| it.0));
    serials.sort_unstable();
    let records = Vec::from_iter(list.into_iter().map(|(serial, name, value)| {
        let order = Data::Int(serials.partition_point(|&it| it < serial) as i128);
        let name = Data::Text(name.into());
        Data::Record(vec![(TYPE.into(), name), (ORDER.into(), order), (VALUE.into(), value)])
    }));
    Ok(if records.is_empty() { Data::Null } else { Data::List(records) })
}

/// Gives a load what [`save_made`] wrote.
pub(in crate::kernel) fn offer_made(data: &Data, loader: &mut Loader) -> Result {
    let made = Vec::from_iter(data.items()?.iter().cloned().map(Made::Saved));
    let first_serial = loader.world.assets().reserve_serials(made.len() as u64);
    *loader.shared() = Wanted { made, first_serial, ..Wanted::default() };
    Ok(())
}

/// Has `loader` give the very assets that `saver` has met.
pub(in crate::kernel) fn keep_made(saver: &mut Saver, loader: &mut Loader) {
    lend_made(&met_made(saver), loader);
}

/// The made assets that `saver` has met, by their numbers.
pub(in crate::kernel) fn met_made(saver: &mut Saver) -> Vec<AnyAsset> {
    saver.shared::<Met>().assets.clone()
}

/// Has `loader` give these very assets for their numbers.
pub(in crate::kernel) fn lend_made(assets: &[AnyAsset], loader: &mut Loader) {
    loader.shared::<Wanted>().made = assets.iter().cloned().map(Made::Loaded).collect();
}

impl Assets {
    /// Why a save could not hold an asset that has been made since the last call.
    pub(in crate::kernel) fn take_unsaveable(&self) -> Option<Error> {
        let (kind, place) = self.unsaveable.take()?;
        codec_of(kind).err().map(|error| error.at(place))
    }
}

/// Waits for every file that the loaded handles name, and reports those that fail.
pub(in crate::kernel) fn await_saved(loader: &mut Loader) {
    for asset in std::mem::take(&mut loader.shared::<Wanted>().files).into_values() {
        if let Err(error) = loader.world.assets().wait(&asset) {
            loader.note(ChangeKind::AssetFailed, error.to_string());
        }
    }
}

impl<T: AssetType> Capture for Asset<T> {
    #[inline]
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self == copy
    }

    #[inline]
    fn __copy_with(&self, _: &mut crate::capture::Copier) -> Result<Self> {
        self.copy()
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.save_handle(false, saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        match data {
            Data::Null => Ok(Self::default()),
            _ => AnyAsset::load_handle(data, T::__INFO, loader).map(AnyAsset::typed),
        }
    }
}

impl Capture for AnyAsset {
    #[inline]
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self == copy
    }

    #[inline]
    fn __copy_with(&self, _: &mut crate::capture::Copier) -> Result<Self> {
        self.copy()
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.save_handle(true, saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        if *data == Data::Null {
            return Ok(Self::default());
        }
        let name = data.get(TYPE).ok_or_else(|| data.mismatch("an asset with its type"))?;
        let kind = loader.world.assets().shared.kinds.by_name(name.text()?);
        Self::load_handle(data, kind.ok_or_else(|| name.mismatch("an asset type"))?, loader)
    }
}

capture_as! {
    AssetBatch => Vec<AnyAsset>: |it| it.assets().to_vec(), |read| Self::from_iter(read);
}
