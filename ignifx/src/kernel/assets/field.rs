//! Asset handles as schema fields.

use std::rc::Rc;

use super::{AnyAsset, Asset, AssetType};
use crate::schema::{AssetKind, AssetValue, Field, Kind, Target, Value};
use crate::{Code, Error, Result};

impl From<AnyAsset> for Value {
    fn from(asset: AnyAsset) -> Self {
        let Some(key) = asset.key() else { return Self::None };
        let address = (!key.address.is_memory()).then(|| key.address.as_str().into());
        Self::Asset(AssetValue { address, handle: Rc::new(asset) })
    }
}

impl AssetValue {
    /// A handle to the asset.
    pub fn handle(&self) -> AnyAsset {
        self.handle.downcast_ref().cloned().unwrap_or_default()
    }
}

impl<T: AssetType> Field for Asset<T> {
    const KIND: Kind = Kind::Asset(AssetKind { name: T::NAME, target: Target::of::<T>() });

    fn initial() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        AnyAsset::clone(self).into()
    }

    fn from_value(value: Value) -> Result<Self> {
        let handle = match &value {
            Value::None => return Ok(Self::default()),
            Value::Asset(asset) => asset.handle.downcast_ref::<AnyAsset>(),
            _ => None,
        };
        let handle = handle.ok_or_else(|| Self::KIND.mismatch(&value))?;
        handle.downcast().ok_or_else(|| {
            Error::new(Code::WRONG_TYPE, format!("expected a {}, found {handle:?}", T::NAME))
        })
    }
}
