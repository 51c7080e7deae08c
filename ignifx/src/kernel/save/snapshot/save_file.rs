//! The file of a save game: a header, and sections that are checked and read one by one.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::container::{Container, HEADER, MAX_LENGTH};
use crate::capture::{Data, Unpacker, decompress, load_by_serde, save_by_serde};
use crate::kernel::save::state::{expand, unpack_sections};
use crate::platform::files;
use crate::{Code, Error, Result};

pub(super) const SAVE_GAME: Container =
    Container { magic: *b"IGXSAVE\n", version: 2, noun: "save game" };

/// What a section holds. A reader passes over those that it does not know.
pub(super) type Tag = [u8; 4];
const LABEL: Tag = *b"LABL";
pub(super) const GAME: Tag = *b"GAME";
pub(super) const RESOURCE: Tag = *b"RSRC";

const SECTION_HEADER: usize = 32;
/// A list of slots reads every label.
const MAX_LABEL: usize = 1 << 20;

/// The only codec so far: one packed value, as a block of LZ4.
const PACKED_LZ4: u32 = 1;

/// What can be known of a file without reading the rest. It is the first section.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Label {
    /// The slot's, as it was typed.
    pub name: Option<String>,
    /// Seconds and nanoseconds since 1970. A plain save has none, so equal games give equal bytes.
    pub time: Option<(u64, u32)>,
    pub game: Option<String>,
    /// The `schema_version` of each type in the file that is past its first.
    pub versions: BTreeMap<String, u32>,
    pub summary: Data,
}

/// A section with its header, ready to be written.
pub(super) fn section(tag: Tag, data: &Data) -> Result<Vec<u8>> {
    let packed = data.encode()?;
    let (limit, length) = (limit_of(tag), packed.len());
    if length as u64 > limit {
        let (code, what) = match tag {
            LABEL => (Code::SUMMARY_TOO_LARGE, "a slot's name and summary may take 1 MiB"),
            _ => (Code::NOT_CAPTURED, "a save game may hold 1 GiB"),
        };
        return Err(Error::new(code, format!("{what}, and this has {length} bytes")));
    }
    let contents = lz4_flex::block::compress(&packed);
    let lengths = [contents.len(), length].map(|it| (it as u64).to_le_bytes());
    let fields = [&tag[..], &PACKED_LZ4.to_le_bytes(), lengths.as_flattened()].concat();
    Ok([&fields[..], &checksum(&fields, &contents).to_le_bytes(), &contents].concat())
}

/// The most that a section may hold, once it is decoded.
fn limit_of(tag: Tag) -> u64 {
    if tag == LABEL { MAX_LABEL as u64 } else { MAX_LENGTH }
}

fn checksum(fields: &[u8], contents: &[u8]) -> u64 {
    xxh3_64_with_seed(contents, xxh3_64(fields))
}

/// The file that has `label`, and then the [`section`] `body`.
pub(super) fn encode(label: &Label, body: &[u8]) -> Result<Vec<u8>> {
    let label = section(LABEL, &save_by_serde(label)?)?;
    let header = SAVE_GAME.header_of_sections((label.len() + body.len()) as u64)?;
    Ok([&header[..], &label, body].concat())
}

/// The contents of a whole file's section. All of a version 1 file is its game.
pub(super) fn decode(file: &[u8], tag: Tag) -> Result<Data> {
    if tag == GAME && SAVE_GAME.header(file)?.version == 1 {
        return SAVE_GAME.decode(file);
    }
    let found = check(file)?.into_iter().find(|section| section.tag == tag);
    let what = if tag == GAME { "game" } else { "resource" };
    found
        .ok_or_else(|| Error::new(Code::BAD_SAVE_FILE, format!("this file holds no {what}")))?
        .read()
}

/// What each section of a save game holds, with a record for each entity and coroutine. One of
/// version 1 has only its body.
///
/// # Errors
/// IGX-2802 if the file is damaged, and IGX-2803 if a newer engine wrote it.
pub fn save_contents(file: &[u8]) -> Result<Vec<Data>> {
    match SAVE_GAME.header(file)?.version {
        1 => Ok(vec![SAVE_GAME.decode(file)?]),
        _ => check(file)?.iter().map(|section| section.read().and_then(expand)).collect(),
    }
}

/// Whether a whole file has such a section. One of version 1 has none.
pub(super) fn holds(file: &[u8], tag: Tag) -> Result<bool> {
    Ok(check(file)?.iter().any(|section| section.tag == tag))
}

/// The start of a file of `size` bytes, up to the end of its label.
pub(super) fn read_label(path: &Path, size: u64) -> Result<Vec<u8>> {
    let mut file = files::open(path).map_err(|cause| SAVE_GAME.unreadable(cause))?;
    let mut read = |count: usize, bytes: &mut Vec<u8>| {
        let read = file.by_ref().take(count as u64).read_to_end(bytes);
        read.map_err(|cause| SAVE_GAME.unreadable(cause))
    };
    let mut bytes = Vec::new();
    read(HEADER + SECTION_HEADER, &mut bytes)?;
    let header = SAVE_GAME.header(&bytes)?;
    SAVE_GAME.check_length(&header, size)?;
    if header.version > 1 {
        let stored_limit = lz4_flex::block::get_maximum_output_size(MAX_LABEL);
        read(stored_length(&bytes[HEADER..]).unwrap_or(0).min(stored_limit), &mut bytes)?;
    }
    Ok(bytes)
}

/// The label of a file, or of its start. That of version 1 is empty.
pub(super) fn label(file: &[u8]) -> Result<Label> {
    if SAVE_GAME.header(file)?.version == 1 {
        return Ok(Label::default());
    }
    let first = Some(Section::take(&mut &file[HEADER..])?).filter(|it| it.tag == LABEL);
    let label = first.ok_or_else(|| SAVE_GAME.damaged("it has no label"))?.read()?;
    load_by_serde(&label).map_err(|error| SAVE_GAME.damaged(error.message()))
}

/// The sections of a whole file, if every checksum holds and this build can decode its body.
pub(super) fn check(file: &[u8]) -> Result<Vec<Section<'_>>> {
    let header = SAVE_GAME.header(file)?;
    if header.version == 1 {
        return SAVE_GAME.checked_body(file).map(|_| Vec::new());
    }
    SAVE_GAME.check_length(&header, file.len() as u64)?;
    let (mut rest, mut sections) = (&file[HEADER..], Vec::new());
    while !rest.is_empty() {
        let section = Section::take(&mut rest)?;
        if [GAME, RESOURCE].contains(&section.tag) {
            section.check_codec()?;
        }
        sections.push(section);
    }
    Ok(sections)
}

/// A section whose checksum holds.
pub(super) struct Section<'a> {
    tag: Tag,
    codec: u32,
    decoded_length: u64,
    contents: &'a [u8],
}

impl<'a> Section<'a> {
    fn take(bytes: &mut &'a [u8]) -> Result<Self> {
        let mut split = || {
            let (fields, rest) = bytes.split_at_checked(SECTION_HEADER - 8)?;
            let (sum, rest) = rest.split_first_chunk()?;
            let (tag, numbers) = fields.split_first_chunk()?;
            let codec = u32::from_le_bytes(*numbers.first_chunk()?);
            let decoded_length = u64::from_le_bytes(*numbers.last_chunk()?);
            let contents;
            (contents, *bytes) = rest.split_at_checked(stored_length(fields)?)?;
            let holds = checksum(fields, contents) == u64::from_le_bytes(*sum);
            holds.then_some(Self { tag: *tag, codec, decoded_length, contents })
        };
        split().ok_or_else(|| SAVE_GAME.damaged("its checksum does not match"))
    }

    fn check_codec(&self) -> Result {
        if self.codec == PACKED_LZ4 {
            return Ok(());
        }
        let message = format!(
            "this save game has the codec {}, which this build lacks; update the game",
            self.codec
        );
        Err(Error::new(Code::SAVE_TOO_NEW, message))
    }

    fn read(&self) -> Result<Data> {
        self.check_codec()?;
        if self.decoded_length > limit_of(self.tag) {
            return Err(SAVE_GAME.damaged("a section is longer than it may be"));
        }
        let packed = decompress(self.contents, self.decoded_length as usize)
            .ok_or_else(|| SAVE_GAME.damaged("a section cannot be decompressed"))?;
        let data = Unpacker::new(&packed)?.only_value()?;
        drop(packed);
        if self.tag == GAME { unpack_sections(data) } else { Ok(data) }
    }
}

fn stored_length(section_header: &[u8]) -> Option<usize> {
    u64::from_le_bytes(*section_header.get(8..)?.first_chunk()?).try_into().ok()
}
