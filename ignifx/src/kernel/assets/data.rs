//! Asset types that `#[data]` declares, whose files are objects of their fields.

use std::sync::Arc;

use ignifx_format::data::{VERSION_KEY, has_extension};

use super::kind::{AssetInfo, Kinds};
use super::{AssetCodec, AssetFile, AssetOptions, Load, LoadError};
use crate::capture::{Capture, Data, Loader, Saver};
use crate::kernel::save::state::migrate;
use crate::schema::Reflect;
use crate::{Result, TypeInfo};

/// What `#[data]` implements.
pub trait DataAsset: Load + Reflect + Capture + Default {
    /// Its fields and its version.
    const INFO: &'static TypeInfo;
}

/// A [`#[data]`](macro@crate::data) type, for tools.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DataType {
    /// Its name, fields and version.
    pub info: &'static TypeInfo,
    /// How the names of its files end, such as `weapon.json`.
    pub extensions: &'static [&'static str],
    make_default: fn() -> Box<dyn Reflect>,
}

impl DataType {
    /// A value with every field at its default.
    pub fn make_default(&self) -> Box<dyn Reflect> {
        (self.make_default)()
    }

    /// The length of the longest extension that `file_name` ends in.
    pub fn fit(&self, file_name: &str) -> Option<usize> {
        let fits = |end: &&&str| has_extension(file_name, end);
        self.extensions.iter().filter(fits).map(|end| end.len()).max()
    }
}

impl AssetInfo {
    /// A type that `#[data]` declares.
    #[track_caller]
    pub const fn data<T: DataAsset>() -> Self {
        let extensions = T::__DATA_EXTENSIONS;
        let data = DataType { info: T::INFO, extensions, make_default: || Box::<T>::default() };
        let codec = AssetCodec {
            save: |value, saver| {
                value.clone().downcast::<T>().map_or(Ok(Data::Null), |it| it.save(saver))
            },
            load: |data, loader| Ok(Arc::<T>::load(data, loader)?),
        };
        Self { data: Some(data), ..Self::loadable::<T>(extensions).saved_by(Some(codec)) }
    }
}

impl AssetOptions {
    /// The `#[data]` types that an app with these options has, by name.
    pub(in crate::kernel) fn data_types(&self) -> Vec<DataType> {
        Kinds::new(&self.kinds).data_types().collect()
    }
}

/// The loader of every `#[data]` type.
///
/// # Errors
/// IGX-2312 if the file is not named as one of the type, or else all that is wrong in it.
pub fn load_data<T: DataAsset>(file: &mut AssetFile<'_>) -> Result<T, LoadError> {
    file.check_extension()?;
    let mut value = T::default();
    crate::scene::read_data(file, T::INFO, &mut value)?;
    Ok(value)
}

/// What `Asset::value` gives, so that a script may keep it or hold it across a yield. Unlike other
/// `Arc`s it shares nothing that changes, so a save holds it by value.
#[diagnostic::do_not_recommend]
impl<T: DataAsset> Capture for Arc<T> {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        Arc::ptr_eq(self, copy)
    }

    #[inline]
    fn __copy_with(&self, _: &mut crate::capture::Copier) -> Result<Self> {
        self.copy()
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let mut data = T::save(self, saver)?;
        // As in a file, a version after the first goes among the fields.
        if let (Data::Record(fields), version @ 2..) = (&mut data, T::INFO.schema_version) {
            fields.push((VERSION_KEY.into(), version.save(saver)?));
        }
        Ok(data)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let version = data.get(VERSION_KEY).map_or(Ok(1), |it| u32::load(it, loader))?;
        let mut data = data.clone();
        if let Data::Record(fields) = &mut data {
            fields.retain(|(key, _)| key != VERSION_KEY);
        }
        let data = migrate(T::INFO, version, &data, loader.tolerance)?.unwrap_or(data);
        <T as Capture>::load(&data, loader).map(Self::new)
    }
}
