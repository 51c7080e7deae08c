//! Where asset files are, and opening one.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use ignifx_format::Source;

use super::address::{Address, fold};
use super::search::search;
use crate::{Code, Error, Result};

/// How many files are looked at for a "did you mean".
const SUGGESTION_SEARCH_LIMIT: usize = 20_000;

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
    pub(crate) fn read(&self, address: &str) -> Result<Vec<u8>> {
        let mut opened = self.open(Address::parse(address)?.path())?;
        Source::check_size(address, opened.size)
            .map_err(|problem| Error::new(Code::new(problem.code), problem.located()))?;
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
        let mut found = Vec::new();
        let mut budget = SUGGESTION_SEARCH_LIMIT;
        let mut folders = Vec::from_iter(self.folder().map(|root| (root, String::new())));
        while let Some((folder, prefix)) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(budget) {
                budget -= 1;
                let address = format!("{prefix}{}", entry.file_name().display());
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push((entry.path(), address + "/"));
                } else {
                    found.push(address);
                }
            }
        }
        found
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
        None => respell(path, files.iter().map(|file| file.0.to_owned()))?
            .and_then(|name| bytes_of(&name)),
    };
    Ok(bytes.map(|bytes| Opened { reader: Box::new(bytes), size: bytes.len() as u64 }))
}

fn open_in(root: &Path, path: &str) -> Result<Option<Opened>> {
    let mut file = root.to_owned();
    for segment in path.split('/') {
        if file.join(segment).exists() {
            file.push(segment);
            continue;
        }
        let entries = fs::read_dir(&file).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let Some(name) = respell(segment, names)? else { return Ok(None) };
        file.push(name);
    }
    let unreadable = |cause| unreadable(file.display(), cause);
    let real = file.canonicalize().map_err(unreadable)?;
    if !real.starts_with(root.canonicalize().map_err(unreadable)?) {
        let message = format!("\"{path}\" leaves the asset root by a link to {}", real.display());
        return Err(Error::new(Code::BAD_ADDRESS, message));
    }
    // Asked before opening, which would wait for ever on a pipe.
    let metadata = real.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::new(Code::ASSET_NOT_FOUND, format!("\"{path}\" is not a file")));
    }
    let reader = Box::new(fs::File::open(real).map_err(unreadable)?);
    Ok(Some(Opened { reader, size: metadata.len() }))
}

fn unreadable(file: impl fmt::Display, cause: io::Error) -> Error {
    Error::new(Code::LOAD_FAILED, format!("cannot read {file}: {cause}")).caused_by(cause)
}

/// The one name that differs from `wanted` only as Windows or macOS would forgive.
fn respell(wanted: &str, names: impl Iterator<Item = String>) -> Result<Option<String>> {
    let folded = fold(wanted);
    let mut matches: Vec<String> = names.filter(|name| fold(name) == folded).collect();
    matches.sort();
    if let [first, second, ..] = &matches[..] {
        let message = format!("\"{wanted}\" could be \"{first}\" or \"{second}\"; match the case");
        return Err(Error::new(Code::BAD_ADDRESS, message));
    }
    Ok(matches.pop())
}

/// A slip of the keys, the right file in the wrong folder, or a missing extension.
fn nearest(wanted: &str, addresses: impl Iterator<Item = String>) -> Option<String> {
    let wanted = fold(wanted);
    let name_of = |address: &str| address.rsplit('/').next().unwrap_or_default().to_owned();
    let name = name_of(&wanted);
    let scored = addresses.filter_map(|address| {
        let folded = fold(&address);
        let distance = strsim::damerau_levenshtein(&wanted, &folded);
        let same_name = name_of(&folded)
            .strip_prefix(&name)
            .is_some_and(|extension| extension.is_empty() || extension.starts_with('.'));
        (distance <= 2 || same_name).then_some((distance, address))
    });
    scored.min().map(|(_, address)| address)
}
