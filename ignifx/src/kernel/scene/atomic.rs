//! Writing a file so that a crash leaves either the old one or the new. The crates for this rename
//! over a link or a pipe, where we write through it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Code, Error, Result};

const PREFIX: &str = ".ignifx-";
const SUFFIX: &str = ".tmp";
/// Far longer than a write takes, so that no other process is still at it.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// Writes a temporary file beside `path`, syncs it and renames it. A link is followed, and the old
/// file's permissions are kept.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result {
    replace(path, bytes).map_err(|cause| unwritable(path, cause))
}

/// Fails as [`write_atomically`] would now, a full disk aside, and leaves the file as it is.
#[cfg(feature = "cli")]
pub(crate) fn check_writable(path: &Path) -> Result {
    let probe = || match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(()),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => fs::remove_file(create_beside(&fs::canonicalize(path)?)?.1),
        // A link to nothing is renamed over.
        Err(_) if path.is_symlink() => fs::remove_file(create_beside(path)?.1),
        Err(_) => File::create_new(path).map(drop).and_then(|()| fs::remove_file(path)),
    };
    probe().map_err(|cause| unwritable(path, cause))
}

pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Error {
    let message = format!("cannot write {}: {cause}", path.display());
    Error::new(Code::WRITE_FAILED, message).caused_by(cause)
}

/// Removes the temporary files that killed processes have left in the folder of `path`.
pub(crate) fn sweep_beside(path: &Path) {
    let folder = std::path::absolute(path).map(|path| path.with_file_name("."));
    for entry in folder.and_then(fs::read_dir).into_iter().flatten().flatten() {
        let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_str().is_some_and(is_ours) && age() > Some(ABANDONED_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    match &old {
        // A pipe or a device must not be renamed over.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (mut file, temporary) = create_beside(&path)?;
    let written = old
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| fs::rename(&temporary, &path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))?;
    // This makes the rename durable, on the systems that can open a folder.
    if let Some(Ok(folder)) = path.parent().map(File::open) {
        _ = folder.sync_all();
    }
    Ok(())
}

fn create_beside(path: &Path) -> io::Result<(File, PathBuf)> {
    let mut attempt = 0_u32;
    loop {
        let temporary =
            path.with_file_name(format!("{PREFIX}{}-{attempt}{SUFFIX}", std::process::id()));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return Ok((created?, temporary)),
        }
    }
}

/// Without links, even if the file itself is not there yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let beside = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(beside).unwrap_or_else(|| path.to_owned())
}
