use serde::{Deserialize, Serialize, Serializer};

use super::{Capture, Data, Loader, Saver};
use crate::{Error, Result};

/// Bytes that are saved as one value, where a `Vec<u8>` would be a list of numbers.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Data")]
#[expect(clippy::exhaustive_structs, reason = "it only wraps the bytes")]
pub struct Bytes(pub Vec<u8>);

impl TryFrom<Data> for Bytes {
    type Error = Error;

    fn try_from(data: Data) -> Result<Self> {
        match data {
            Data::Bytes(bytes) => Ok(Self(bytes)),
            _ => Err(data.mismatch("bytes")),
        }
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(&self.0)
    }
}

impl Capture for Bytes {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        Ok(Data::Bytes(self.0.clone()))
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        data.clone().try_into()
    }
}
