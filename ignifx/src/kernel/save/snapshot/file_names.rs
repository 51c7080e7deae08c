//! File names for any text, which are legal and distinct on every file system.
//!
//! They are lower-case ASCII, so that neither case folding nor Unicode normalisation joins two, and
//! can be read back, so that a file whose label is lost still has its name.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64;

/// The longest escaped name. With the rest of a file's name it stays under eCryptfs's 143 bytes.
const MAX_ESCAPED: usize = 120;
/// `~`, escaped, and a hash.
const HASH_LENGTH: usize = 3 + 16;
/// It keeps a name from being empty, or a device's such as `con`.
const PREFIX: &str = "my-";
const SUFFIX: &str = ".save";

pub(super) fn file_name(name: &str) -> String {
    format!("{PREFIX}{}{SUFFIX}", String::from_iter(shortened(name).chars().map(escape)))
}

/// The [`shortened`] name that has this file, if one does.
pub(super) fn name_of(file: &str) -> Option<String> {
    let mut rest = file.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        bytes.push(match byte {
            b'_' => b' ',
            b'+' => rest.next()?.to_ascii_uppercase(),
            b'%' => {
                let mut digit = || char::from(rest.next()?).to_digit(16);
                (digit()? * 16 + digit()?) as u8
            }
            _ => byte,
        });
    }
    String::from_utf8(bytes).ok().filter(|name| file_name(name) == file)
}

/// The name, or if that is too long for a file, its start and its hash. Both have the same file.
pub(super) fn shortened(name: &str) -> Cow<'_, str> {
    let cut_at = |room: usize| {
        let mut length = 0;
        let overflows = |it: char| {
            length += escape(it).len();
            length > room
        };
        name.find(overflows)
    };
    match cut_at(MAX_ESCAPED).and(cut_at(MAX_ESCAPED - HASH_LENGTH)) {
        Some(end) => format!("{}~{:016x}", &name[..end], xxh3_64(name.as_bytes())).into(),
        None => name.into(),
    }
}

fn escape(character: char) -> String {
    match character {
        'a'..='z' | '0'..='9' | '-' => character.into(),
        'A'..='Z' => format!("+{}", character.to_ascii_lowercase()),
        ' ' => "_".into(),
        _ => character.to_string().bytes().map(|byte| format!("%{byte:02x}")).collect(),
    }
}
