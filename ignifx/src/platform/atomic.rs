//! Writing a file so that a crash leaves either the old one or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::files::{is_stream, unwritable};
use crate::Result;

const PREFIX: &str = ".ignifx-";
const SUFFIX: &str = ".tmp";
/// Far longer than a write takes, so that no other process is still at it.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// Writes a temporary file beside `path`, syncs it and renames it. A link is followed, and the old
/// file's permissions are kept.
pub fn write(path: &Path, bytes: &[u8]) -> Result {
    write_keeping(path, bytes, None)
}

fn write_keeping(path: &Path, bytes: &[u8], previous: Option<&Path>) -> Result {
    // A pipe or a device must not be renamed over.
    let written =
        if is_stream(path) { fs::write(path, bytes) } else { replace(path, bytes, previous) };
    written.map_err(|cause| unwritable(path, cause))
}

/// As [`write`]. It also makes the folder, and removes what killed processes have left in it.
pub fn write_save(path: &Path, bytes: &[u8]) -> Result {
    write_save_keeping(path, bytes, None)
}

/// As [`write_save`], and moves the old file to `previous` once the new one is on the disk. A crash
/// leaves the old one whole at either path.
pub fn write_save_keeping(path: &Path, bytes: &[u8], previous: Option<&Path>) -> Result {
    // If this fails, so does the writing, with the better message.
    _ = path.parent().map(fs::create_dir_all);
    write_keeping(path, bytes, previous)?;
    let folder = std::path::absolute(path).map(|path| path.with_file_name("."));
    for entry in folder.and_then(fs::read_dir).into_iter().flatten().flatten() {
        let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_str().is_some_and(is_ours) && age() > Some(ABANDONED_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

fn replace(path: &Path, bytes: &[u8], previous: Option<&Path>) -> io::Result<()> {
    let (mut file, target) = prepare(path)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    let mut moved_to = None;
    if let Some(previous) = previous {
        match fs::rename(&target, previous) {
            Ok(()) => moved_to = Some(previous),
            // A link may lead to another device.
            Err(_) => replace(previous, &fs::read(&target)?, None)?,
        }
    }
    file.persist(&target).inspect_err(|_| _ = moved_to.map(|it| fs::rename(it, &target)))?;
    // This makes the rename durable, on the systems that can open a folder.
    _ = target.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}

/// An empty temporary file, and the path to rename it to.
pub fn prepare(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let permissions = fs::metadata(path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (mut builder, folder) = (tempfile::Builder::new(), target.parent().unwrap_or(&target));
    // `tempfile_in` would make a new file private, whatever the umask says.
    let file = builder.prefix(PREFIX).suffix(SUFFIX).make_in(folder, |it| File::create_new(it))?;
    permissions.map_or(Ok(()), |old| file.as_file().set_permissions(old))?;
    Ok((file, target))
}
