//! The header that save games and recordings begin with.

use std::cmp::Ordering;
use std::io::{self, Read};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::capture::Data;
use crate::platform::files;
use crate::{Code, Error, Result};

pub(super) const HEADER: usize = 28;
/// The most that may follow the header.
pub(in crate::kernel) const MAX_LENGTH: u64 = 1 << 30;

/// A kind of file: magic bytes, version, length and checksum, and then a body.
pub(in crate::kernel) struct Container {
    pub magic: [u8; 8],
    /// The version that is written. All from 1 up to it are read.
    pub version: u32,
    /// What messages call it.
    pub noun: &'static str,
}

pub(super) struct Header {
    pub version: u32,
    length: u64,
    checksum: u64,
}

impl Container {
    /// A file whose body is one value, as those of version 1 are.
    pub fn encode(&self, data: &Data) -> Result<Vec<u8>> {
        let mut bytes = vec![0; HEADER];
        data.write_message_pack(&mut bytes)?;
        let (header, body) = bytes.split_at_mut(HEADER);
        let checksum = xxh3_64_with_seed(body, self.version.into());
        header.copy_from_slice(&self.header_with(body.len() as u64, checksum)?);
        Ok(bytes)
    }

    /// The header of a later version, whose sections have checksums of their own.
    pub(super) fn header_of_sections(&self, length: u64) -> Result<Vec<u8>> {
        self.header_with(length, length_checksum(length, self.version))
    }

    fn header_with(&self, length: u64, checksum: u64) -> Result<Vec<u8>> {
        if length > MAX_LENGTH {
            let message = format!("a {} may hold 1 GiB, and this has {length} bytes", self.noun);
            return Err(Error::new(Code::NOT_CAPTURED, message));
        }
        let (length, checksum) = (length.to_le_bytes(), checksum.to_le_bytes());
        Ok([&self.magic[..], &self.version.to_le_bytes(), &length, &checksum].concat())
    }

    /// The value of a version 1 file, which is only parsed once its checksum holds.
    pub fn decode(&self, bytes: &[u8]) -> Result<Data> {
        Data::decode(self.checked_body(bytes)?).map_err(|error| self.damaged(error.message()))
    }

    pub(super) fn checked_body<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let header = self.header(bytes)?;
        self.check_length(&header, bytes.len() as u64)?;
        if xxh3_64_with_seed(&bytes[HEADER..], header.version.into()) != header.checksum {
            return Err(self.damaged("its checksum does not match"));
        }
        Ok(&bytes[HEADER..])
    }

    pub(super) fn check_length(&self, header: &Header, of_file: u64) -> Result {
        match of_file.cmp(&(HEADER as u64 + header.length)) {
            Ordering::Less => Err(self.damaged("it is cut short")),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(self.damaged("it runs on too far")),
        }
    }

    /// Splits off the first of several concatenated containers.
    pub fn split<'a>(&self, bytes: &'a [u8]) -> Result<(&'a [u8], &'a [u8])> {
        let end = HEADER + self.header(bytes)?.length as usize;
        Ok(bytes.split_at(end.min(bytes.len())))
    }

    /// The file's bytes. It reads no more than the header allows, so a huge or endless file is
    /// harmless.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.read_with_tail(path, 1)
    }

    /// As [`read`](Self::read), and up to `tail` bytes of what follows the body.
    pub fn read_with_tail(&self, path: &Path, tail: u64) -> Result<Vec<u8>> {
        let unreadable = |cause| self.unreadable(cause);
        let (mut file, mut bytes) = (files::open(path).map_err(unreadable)?, Vec::new());
        file.by_ref().take(HEADER as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let length = self.header(&bytes)?.length;
        file.take(length + tail).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    pub(super) fn header(&self, bytes: &[u8]) -> Result<Header> {
        let noun = self.noun;
        if bytes.is_empty() || bytes.iter().zip(&self.magic).any(|(byte, magic)| byte != magic) {
            return Err(Error::new(Code::BAD_SAVE_FILE, format!("this is not an ignifx {noun}")));
        }
        let fields = || {
            let (version, rest) = bytes.get(self.magic.len()..)?.split_first_chunk()?;
            let (length, rest) = rest.split_first_chunk()?;
            let (length, checksum) = (u64::from_le_bytes(*length), rest.first_chunk()?);
            let (version, checksum) = (u32::from_le_bytes(*version), u64::from_le_bytes(*checksum));
            Some(Header { version, length, checksum })
        };
        match fields() {
            None => Err(self.damaged("it is cut short")),
            // One flipped bit must not pass for a newer build's file, which nothing may replace.
            Some(Header { version, length, checksum })
                if (version ^ self.version).is_power_of_two()
                    && checksum == length_checksum(length, self.version) =>
            {
                Err(self.damaged("its version is not the one that it was written with"))
            }
            Some(Header { version, .. }) if version > self.version => {
                let message = format!(
                    "this {noun} has format version {version}, and this build reads up to {}; \
                     update the game",
                    self.version
                );
                Err(Error::new(Code::SAVE_TOO_NEW, message))
            }
            Some(header) if header.version == 0 || header.length > MAX_LENGTH => {
                Err(self.damaged("its header is impossible"))
            }
            Some(Header { version: version @ 2.., length, checksum })
                if checksum != length_checksum(length, version) =>
            {
                Err(self.damaged("its checksum does not match"))
            }
            Some(header) => Ok(header),
        }
    }

    pub(super) fn unreadable(&self, cause: io::Error) -> Error {
        let message = format!("cannot read the {}: {cause}", self.noun);
        Error::new(Code::SAVE_UNREADABLE, message).caused_by(cause)
    }

    pub(super) fn damaged(&self, how: impl std::fmt::Display) -> Error {
        Error::new(Code::BAD_SAVE_FILE, format!("this {} is damaged: {how}", self.noun))
    }
}

fn length_checksum(length: u64, version: u32) -> u64 {
    xxh3_64_with_seed(&length.to_le_bytes(), version.into())
}
