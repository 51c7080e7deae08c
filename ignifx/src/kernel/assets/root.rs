//! Where asset files are, and opening one.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use ignifx_format::Source;
use ignifx_format::address::{Refusal, find, list, nearest, respell};

use super::address::Address;
use super::search::search;
use crate::{Code, Error, Result};

/// The folder that addresses are relative to, on disk or inside the binary.
///
/// The default is [`AssetRoot::find("assets")`](Self::find). A path converts into a root, and
/// [`embed_assets!`](crate::embed_assets) makes an embedded one.
#[derive(Clone)]
pub struct AssetRoot(Vec<Place>);

#[derive(Clone)]
enum Place {
    Folder(PathBuf),
    Search(PathBuf),
    Embedded(&'static [(&'static str, &'static [u8])]),
}

pub(super) struct Opened {
    pub(super) reader: Box<dyn Read + Send>,
    pub(super) size: u64,
}

impl AssetRoot {
    /// Exactly this folder.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self(vec![Place::Folder(path.into())])
    }

    /// The first folder called `name` that is in the package cargo is running, beside the
    /// executable, in the package that was built from, in a cargo project above the executable, or
    /// in the working directory.
    pub fn find(name: impl Into<PathBuf>) -> Self {
        Self(vec![Place::Search(name.into())])
    }

    /// These files, each with its address.
    pub fn embedded(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self(vec![Place::Embedded(files)])
    }

    /// This root, with `fallback` for the files that it lacks: a mod over the game's own assets.
    #[must_use]
    pub fn or(mut self, fallback: impl Into<Self>) -> Self {
        self.0.extend(fallback.into().0);
        self
    }

    /// The folders on disk, in the order they are searched.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().filter_map(Place::folder)
    }

    /// Whether there is a readable file at `address`.
    pub fn contains(&self, address: &str) -> bool {
        Address::parse(address).is_ok_and(|it| matches!(self.try_open(it.path()), Ok(Some(_))))
    }

    /// The same root, proof against a later change of working directory.
    pub(super) fn pinned(mut self) -> Self {
        for place in &mut self.0 {
            if let Some(folder) = place.folder() {
                *place = Place::Folder(std::path::absolute(&folder).unwrap_or(folder));
            }
        }
        self
    }

    /// Reads a whole file, on this thread.
    pub(in crate::kernel) fn read(&self, address: &str) -> Result<Vec<u8>> {
        let mut opened = self.open(Address::parse(address)?.path())?;
        Source::check_size(address, opened.size)
            .map_err(|problem| Error::new(Code::FILE_LIMIT, problem.located()))?;
        let mut bytes = Vec::with_capacity(opened.size as usize);
        opened.reader.read_to_end(&mut bytes).map_err(|cause| unreadable(address, cause))?;
        Ok(bytes)
    }

    pub(super) fn open(&self, path: &str) -> Result<Opened> {
        self.try_open(path)?.ok_or_else(|| self.not_found(path))
    }

    fn try_open(&self, path: &str) -> Result<Option<Opened>> {
        self.0.iter().find_map(|place| place.open(path).transpose()).transpose()
    }

    fn not_found(&self, path: &str) -> Error {
        let is_missing = |place: &Place| place.folder().is_some_and(|folder| !folder.is_dir());
        let advice = if self.0.iter().all(is_missing) {
            ", which is not a folder; create it, or name another with `AssetOptions::root`".into()
        } else {
            nearest(path, self.0.iter().flat_map(Place::addresses))
                .map_or_else(String::new, |near| format!("; did you mean \"{near}\"?"))
        };
        Error::new(Code::ASSET_NOT_FOUND, format!("there is no \"{path}\" in {self:?}{advice}"))
    }
}

impl Place {
    fn folder(&self) -> Option<PathBuf> {
        match self {
            Self::Folder(folder) => Some(folder.clone()),
            Self::Search(name) => Some(search(name)),
            Self::Embedded(_) => None,
        }
    }

    fn open(&self, path: &str) -> Result<Option<Opened>> {
        match self {
            Self::Embedded(files) => open_embedded(files, path),
            Self::Folder(folder) => open_in(folder, path),
            Self::Search(name) => open_in(&search(name), path),
        }
    }

    fn addresses(&self) -> Vec<String> {
        if let Self::Embedded(files) = self {
            return files.iter().map(|&(address, _)| address.to_owned()).collect();
        }
        self.folder().map(list).unwrap_or_default()
    }
}

impl Default for AssetRoot {
    fn default() -> Self {
        Self::find("assets")
    }
}

impl<P: AsRef<Path>> From<P> for AssetRoot {
    fn from(path: P) -> Self {
        Self::folder(path.as_ref())
    }
}

impl fmt::Debug for AssetRoot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |place: &Place| {
            place.folder().map_or("the embedded assets".into(), |it| it.display().to_string())
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(name)).join(" or "))
    }
}

fn open_embedded(files: &[(&str, &'static [u8])], path: &str) -> Result<Option<Opened>> {
    let bytes_of = |wanted: &str| files.iter().find(|(name, _)| *name == wanted).map(|file| file.1);
    let bytes = match bytes_of(path) {
        Some(bytes) => Some(bytes),
        None => respell(path, files.iter().map(|file| file.0.to_owned()))
            .map_err(refused)?
            .and_then(|name| bytes_of(&name)),
    };
    Ok(bytes.map(|bytes| Opened { reader: Box::new(bytes), size: bytes.len() as u64 }))
}

fn open_in(root: &Path, path: &str) -> Result<Option<Opened>> {
    let Some((file, size)) = find(root, path).map_err(refused)? else { return Ok(None) };
    let reader = fs::File::open(&file).map_err(|cause| unreadable(file.display(), cause))?;
    Ok(Some(Opened { reader: Box::new(reader), size }))
}

fn refused(refusal: Refusal) -> Error {
    match refusal {
        Refusal::BadAddress(why) => Error::new(Code::BAD_ADDRESS, why),
        Refusal::NotAFile(why) => Error::new(Code::ASSET_NOT_FOUND, why),
        Refusal::Unreadable(file, cause) => unreadable(file.display(), cause),
    }
}

fn unreadable(file: impl fmt::Display, cause: io::Error) -> Error {
    Error::new(Code::LOAD_FAILED, format!("cannot read {file}: {cause}")).caused_by(cause)
}
