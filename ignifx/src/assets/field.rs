//! Asset handles as schema fields.

use std::rc::Rc;

use super::{AnyAsset, Asset, AssetType};
use crate::capture::{Capture, Data, Loader, Saver};
use crate::schema::{AssetKind, AssetValue, Field, Kind, Value};
use crate::{Code, Error, Result};

impl From<AnyAsset> for Value {
    fn from(asset: AnyAsset) -> Self {
        let Some(key) = asset.key() else { return Self::None };
        let address = (!key.address.is_memory()).then(|| key.address.as_str().into());
        Self::Asset(AssetValue::new(address, Rc::new(asset)))
    }
}

impl<T: AssetType> Field for Asset<T> {
    const KIND: Kind = Kind::Asset(AssetKind::of::<T>(Some(T::NAME)));

    fn initial() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        AnyAsset::clone(self).into()
    }

    fn from_value(value: Value) -> Result<Self> {
        let handle = match &value {
            Value::None => return Ok(Self::default()),
            Value::Asset(asset) => asset.handle().downcast_ref::<AnyAsset>(),
            _ => None,
        };
        let handle = handle.ok_or_else(|| Self::KIND.mismatch(&value))?;
        handle.downcast().ok_or_else(|| {
            Error::new(Code::WRONG_TYPE, format!("expected a {}, found {handle:?}", T::NAME))
        })
    }
}

impl<T: AssetType> Capture for Asset<T> {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        let address = self.address().map(|address| Data::Text(address.to_owned().into()));
        Ok(address.map_or(Data::Null, |address| Data::tagged("$asset", address)))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        match data.get("$asset") {
            Some(address) => Ok(loader.world.assets().load(address.text()?)),
            None if *data == Data::Null => Ok(Self::default()),
            None => Err(data.mismatch("an asset")),
        }
    }
}
