//! Files and folders by path, for saves, recordings and scenes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use etcetera::BaseStrategy;
use ignifx_format::limits::FILE_BYTES;
use ignifx_format::{Problem, Source};
pub use tempfile::TempDir;

use crate::{Code, Error};

pub fn open(path: &Path) -> io::Result<impl Read + use<>> {
    File::open(path)
}

pub fn append_to(path: &Path) -> io::Result<Box<dyn Write>> {
    Ok(Box::new(File::options().append(true).open(path)?))
}

/// The bytes of a scene or a file like it, within the limit on their size.
pub fn read_document(path: &Path) -> Result<Vec<u8>, Problem> {
    let name = path.display().to_string();
    let size = size(path).unwrap_or(0);
    Source::check_size(&name, size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe has no size to go by.
    let read = open(path).and_then(|file| file.take(FILE_BYTES as u64).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| {
        let message = format!("cannot read the file: {cause}");
        Problem::in_file(Code::READ_FAILED.number(), &name, message)
    })
}

/// `None` unless there is an ordinary file at `path`.
pub fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
}

/// The size of the ordinary file at `path`, if there is one, and when after 1970 it was modified.
pub fn size_and_time(path: &Path) -> io::Result<Option<(u64, Duration)>> {
    Ok(if_found(fs::metadata(path))?.filter(fs::Metadata::is_file).map(|file| {
        let modified = file.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
        (file.len(), modified.unwrap_or_default())
    }))
}

/// The names in `folder` that are UTF-8. A folder that is not there has none.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let entries = if_found(fs::read_dir(folder))?.into_iter().flatten();
    entries.filter_map(|it| it.map(|it| it.file_name().into_string().ok()).transpose()).collect()
}

/// Removes the file, if it is there.
pub fn remove(path: &Path) -> Result<(), Error> {
    if_found(fs::remove_file(path)).map(drop).map_err(|cause| {
        let message = format!("cannot remove {}: {cause}", path.display());
        Error::new(Code::WRITE_FAILED, message).caused_by(cause)
    })
}

fn if_found<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Whether something other than a file is there, such as a pipe or a device.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file())
}

pub fn create_empty(path: &Path) -> io::Result<()> {
    fs::write(path, [])
}

pub fn copy(from: &Path, to: &Path) -> io::Result<u64> {
    fs::copy(from, to)
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Each path in `folder`, and whether it is a folder itself. A link to one is not.
pub fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, bool)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.path(), entry.file_type().is_ok_and(|it| it.is_dir())))
}

/// Without links, even if the file itself is not there yet.
pub fn real_path(path: &Path) -> PathBuf {
    let beside = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(beside).unwrap_or_else(|| path.to_owned())
}

/// Where the user's programs keep their data. One with no home gets the working folder.
pub fn data_folder() -> PathBuf {
    etcetera::base_strategy::choose_native_strategy().map(|it| it.data_dir()).unwrap_or_default()
}

/// A folder that other users cannot read, and that is removed when the value is dropped.
pub fn temporary_folder(prefix: &str) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir()
}

pub fn unwritable(path: &Path, cause: io::Error) -> Error {
    let message = format!("cannot write {}: {cause}", path.display());
    Error::new(Code::WRITE_FAILED, message).caused_by(cause)
}
