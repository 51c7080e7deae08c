//! Addresses, which are paths under the asset root, and the files that they lead to.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

/// How the address of an asset that has no file begins.
pub const MEMORY: &str = "memory:";

/// How many files are looked at for a "did you mean".
const SUGGESTION_SEARCH_LIMIT: usize = 20_000;

/// The one spelling of an address that a person typed, or else what is wrong with it.
pub fn normalize(typed: &str) -> Result<String, String> {
    let refuse = |why| format!("the address {typed:?} {why}");
    let text: String = typed.trim().nfc().collect();
    if text.starts_with(MEMORY) {
        return Ok(text);
    }
    if text.contains(char::is_control) {
        return Err(refuse("holds a control character; was a backslash left unescaped?"));
    }
    let (path, fragment) = text.split_at(file_of(&text).len());
    if path.contains("://") {
        return Err(refuse("is a URL; assets are files under the asset root"));
    }
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return Err(refuse("is absolute; write it relative to the asset root"));
    }
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop().ok_or_else(|| refuse("leaves the asset root"))?,
            name => segments.push(name),
        }
    }
    if segments.is_empty() {
        return Err(refuse("names no file"));
    }
    let fragment = if fragment == "#" { "" } else { fragment };
    Ok(segments.join("/") + fragment)
}

/// An address without its `#part`.
pub fn file_of(address: &str) -> &str {
    address.split_once('#').map_or(address, |(path, _)| path)
}

/// The form in which two names are equal if Windows or macOS takes them for the same file.
pub fn fold(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// Why what is at an address cannot be used.
#[derive(Debug)]
pub enum Refusal {
    /// The address is ambiguous, or leads out of the root.
    BadAddress(String),
    /// It names a folder or a device.
    NotAFile(String),
    /// The system refused.
    Unreadable(PathBuf, io::Error),
}

/// The file at `path` under `root` and its size, if there is one.
pub fn find(root: &Path, path: &str) -> Result<Option<(PathBuf, u64)>, Refusal> {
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
    let unreadable = |cause| Refusal::Unreadable(file.clone(), cause);
    let real = file.canonicalize().map_err(unreadable)?;
    if !real.starts_with(root.canonicalize().map_err(unreadable)?) {
        let message = format!("\"{path}\" leaves the asset root by a link to {}", real.display());
        return Err(Refusal::BadAddress(message));
    }
    // Asked before opening, which would wait for ever on a pipe.
    let metadata = real.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Refusal::NotAFile(format!("\"{path}\" is not a file")));
    }
    Ok(Some((file, metadata.len())))
}

/// The one name that differs from `wanted` only as Windows or macOS would forgive.
pub fn respell(
    wanted: &str,
    names: impl Iterator<Item = String>,
) -> Result<Option<String>, Refusal> {
    let folded = fold(wanted);
    let mut matches: Vec<String> = names.filter(|name| fold(name) == folded).collect();
    matches.sort();
    if let [first, second, ..] = &matches[..] {
        let message = format!("\"{wanted}\" could be \"{first}\" or \"{second}\"; match the case");
        return Err(Refusal::BadAddress(message));
    }
    Ok(matches.pop())
}

/// The addresses under `root`, or as many as are worth searching for a suggestion.
pub fn list(root: PathBuf) -> Vec<String> {
    let entries = WalkDir::new(&root).min_depth(1).into_iter().flatten();
    let files = entries.take(SUGGESTION_SEARCH_LIMIT).filter(|it| !it.file_type().is_dir());
    files.filter_map(|file| relative(file.path(), &root)).collect()
}

/// The address of `file`, if it is under `root`.
pub fn relative(file: &Path, root: &Path) -> Option<String> {
    Some(file.strip_prefix(root).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

/// The address that was probably meant, after a typo, a wrong folder or a missing extension.
pub fn nearest(wanted: &str, addresses: impl Iterator<Item = String>) -> Option<String> {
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
