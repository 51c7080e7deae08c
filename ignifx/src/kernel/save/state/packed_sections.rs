//! The values in a save's body that may be large. Each is written straight from its type, and stands
//! in the body as bytes. A load makes trees of them again.

use crate::Result;
use crate::capture::{Data, Saver, Unpacker};

use super::sections::MADE_ASSETS;

/// The value that `pack` writes, as the body has it.
pub(super) fn packed(saver: &mut Saver, pack: impl FnOnce(&mut Saver) -> Result) -> Result<Data> {
    saver.packed(pack).map(Data::Bytes)
}

/// A body as `GameState::load` takes it, from the bytes of either format version.
pub(in crate::kernel) fn decode_body(bytes: &[u8]) -> Result<Data> {
    match Unpacker::can_read(bytes) {
        true => Data::decode(bytes).and_then(unpack_sections),
        false => Data::decode(bytes),
    }
}

/// The same, from what `GameState::save` gave.
pub(in crate::kernel) fn unpack_sections(mut body: Data) -> Result<Data> {
    let Data::Record(sections) = &mut body else { return Ok(body) };
    for (key, section) in sections {
        match (&**key, section) {
            ("connections" | "deferred" | "glides", section) => unpack(section)?,
            ("parts", Data::Record(parts)) => {
                let mut states = parts.iter_mut().filter(|it| it.0 != MADE_ASSETS);
                states.try_for_each(|(_, state)| unpack(state))?;
            }
            ("resources", Data::Record(resources)) => {
                resources
                    .iter_mut()
                    .filter_map(|it| it.1.get_mut("fields"))
                    .try_for_each(unpack)?;
            }
            _ => {}
        }
    }
    Ok(body)
}

fn unpack(data: &mut Data) -> Result {
    if let Data::Bytes(bytes) = data {
        *data = Unpacker::new(bytes)?.only_value()?;
    }
    Ok(())
}
