use serde::{Deserialize, Serialize};

use super::{Capture, Data, Loader, Saver};
use crate::Result;

/// Bytes that are saved as one value, where a `Vec<u8>` would be a list of numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[expect(clippy::exhaustive_structs, reason = "it only wraps the bytes")]
pub struct Bytes(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl Capture for Bytes {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        Ok(Data::Bytes(self.0.clone()))
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        let Data::Bytes(bytes) = data else { return Err(data.mismatch("bytes")) };
        Ok(Self(bytes.clone()))
    }
}
