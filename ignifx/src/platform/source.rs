//! Where the bytes of assets come from.

use std::any::{Any, type_name};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;

use ignifx_format::address::{Refusal, find, list};

use super::search::search;
use crate::{Code, Error};

/// Why a loader or a source gave up. `?` converts any error into it, and `.into()` a string.
pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

/// A store of asset files, such as an archive. [`AssetRoot::source`](crate::assets::AssetRoot::source)
/// makes a root of one.
///
/// It is called from the game's thread and from workers. An error or a panic fails only the load
/// that met it, with IGX-0505 unless it is an [`Error`] with a code of its own.
pub trait AssetSource: Any + Send + Sync {
    /// Opens the file at `address`, or gives `None` if there is none. The address is relative, has
    /// `/` between its folders, and has no `..` and no `#part`.
    ///
    /// # Errors
    /// Any, if the file is there and cannot be read.
    fn open(&self, address: &str) -> Result<Option<AssetReader>, LoadError>;

    /// The address of every file, in any order. A source that gives none still loads, but only by
    /// the exact letter case, and `check --all` passes over it.
    ///
    /// # Errors
    /// Any.
    fn addresses(&self) -> Result<Vec<String>, LoadError> {
        Ok(Vec::new())
    }

    /// What messages call it.
    fn name(&self) -> String {
        type_name::<Self>().to_owned()
    }
}

/// An open file of an [`AssetSource`]. A `Vec<u8>` converts into one.
#[allow(missing_debug_implementations, reason = "a reader has nothing to show")]
pub struct AssetReader {
    reader: Box<dyn Read + Send>,
    size: u64,
}

impl AssetReader {
    /// A file that is read as the loader asks for it, and has `size` bytes.
    pub fn new(reader: impl Read + Send + 'static, size: u64) -> Self {
        Self { reader: Box::new(reader), size }
    }

    /// The size of the whole file, in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl From<Vec<u8>> for AssetReader {
    fn from(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, reader: Box::new(Cursor::new(bytes)) }
    }
}

impl Read for AssetReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

/// Files inside the binary, each with its address.
pub struct Embedded(pub &'static [(&'static str, &'static [u8])]);

impl AssetSource for Embedded {
    fn open(&self, address: &str) -> Result<Option<AssetReader>, LoadError> {
        let file = self.0.iter().find(|file| file.0 == address);
        Ok(file.map(|&(_, bytes)| AssetReader::new(bytes, bytes.len() as u64)))
    }

    fn addresses(&self) -> Result<Vec<String>, LoadError> {
        Ok(self.0.iter().map(|file| file.0.to_owned()).collect())
    }

    fn name(&self) -> String {
        "the embedded assets".to_owned()
    }
}

/// A folder on disk.
pub enum Folder {
    At(PathBuf),
    /// Whichever the [`search`] for this name finds.
    Named(PathBuf),
}

impl Folder {
    pub fn path(&self) -> PathBuf {
        match self {
            Self::At(path) => path.clone(),
            Self::Named(name) => search(name),
        }
    }

    /// The same folder, whatever becomes of the working directory.
    pub fn to_absolute(&self) -> Self {
        let path = self.path();
        Self::At(std::path::absolute(&path).unwrap_or(path))
    }

    pub fn exists(&self) -> bool {
        self.path().is_dir()
    }
}

impl AssetSource for Folder {
    fn open(&self, address: &str) -> Result<Option<AssetReader>, LoadError> {
        let Some((path, size)) = find(&self.path(), address).map_err(refused)? else {
            return Ok(None);
        };
        let file = File::open(&path).map_err(|cause| refused(Refusal::Unreadable(path, cause)))?;
        Ok(Some(AssetReader::new(file, size)))
    }

    fn addresses(&self) -> Result<Vec<String>, LoadError> {
        // A folder that is laid over others, as for mods, need not exist.
        Ok(if self.exists() { list(self.path()).collect::<Result<_, _>>()? } else { Vec::new() })
    }

    fn name(&self) -> String {
        self.path().display().to_string()
    }
}

pub fn refused(refusal: Refusal) -> Error {
    match refusal {
        Refusal::BadAddress(why) => Error::new(Code::BAD_ADDRESS, why),
        Refusal::NotAFile(why) => Error::new(Code::ASSET_NOT_FOUND, why),
        Refusal::Unreadable(file, cause) => {
            let message = format!("cannot read {}: {cause}", file.display());
            Error::new(Code::LOAD_FAILED, message).caused_by(cause)
        }
    }
}
