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

/// A handle that goes into another asset's value, where it must stay uncounted.
struct Dependency(AnyAsset);

impl AnyAsset {
    pub(super) fn as_dependency(&self) -> Value {
        let (address, handle) = (self.address().map(Rc::from), Dependency(self.uncounted()));
        Value::Asset(AssetValue { address, handle: Rc::new(handle) })
    }
}

impl AssetValue {
    /// A handle to the asset.
    pub fn handle(&self) -> AnyAsset {
        match self.handle.downcast_ref() {
            Some(Dependency(asset)) => asset.uncounted(),
            None => self.handle.downcast_ref().cloned().unwrap_or_default(),
        }
    }
}

impl<T: AssetType> Field for Asset<T> {
    const KIND: Kind = Kind::Asset(AssetKind {
        name: T::NAME,
        target: Target::of::<T>(),
        data_extensions: T::__DATA_EXTENSIONS,
    });

    fn initial() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        AnyAsset::clone(self).into()
    }

    fn from_value(value: Value) -> Result<Self> {
        let handle = match &value {
            Value::None => return Ok(Self::default()),
            Value::Asset(asset) => asset.handle(),
            _ => return Err(Self::KIND.mismatch(&value)),
        };
        if handle.holds::<T>() {
            return Ok(handle.typed());
        }
        Err(Error::new(Code::WRONG_TYPE, format!("expected a {}, found {handle:?}", T::NAME)))
    }
}
