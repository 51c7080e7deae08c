//! The files of `#[data]` assets: one object, whose members are the type's fields.

use std::sync::Arc;

use crate::rules::same_name;
use crate::scene::{keys, schema_version};
use crate::{Json, Node, Problems, Source, code};

/// The one key that is no field.
pub const VERSION_KEY: &str = "schemaVersion";

/// Whether `key` is [`VERSION_KEY`], however it is spelled.
pub fn is_version_key(key: &str) -> bool {
    same_name(key, VERSION_KEY)
}

/// Whether `name` ends in a dot and `extension`, which is ASCII, in any letter case.
pub const fn has_extension(name: &str, extension: &str) -> bool {
    let Some(start) = name.len().checked_sub(extension.len()) else { return false };
    let (stem, ending) = name.as_bytes().split_at(start);
    matches!(stem, [.., b'.']) && ending.eq_ignore_ascii_case(extension.as_bytes())
}

/// Whether `name` has one of `extensions`.
pub const fn has_any_extension(name: &str, extensions: &[&str]) -> bool {
    let [first, rest @ ..] = extensions else { return false };
    has_extension(name, first) || has_any_extension(name, rest)
}

/// What could be the extension of the file at `path`, longest first.
pub fn endings(path: &str) -> impl Iterator<Item = &str> {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.match_indices('.').map(move |(dot, _)| &name[dot + 1..])
}

/// Whether `name` ends as the files that the engine itself loads do.
pub fn has_built_in_extension(name: &str) -> bool {
    has_any_extension(name, &["scene.json", "prefab.json", "mesh.json", "material.json"])
        || has_any_extension(name, &["gltf", "glb", "png", "jpg", "jpeg"])
}

/// A data file whose syntax and outline are right.
pub struct DataFile {
    /// Its root is an object.
    pub json: Json,
    /// The version of the type's schema that it was written for.
    pub version: u32,
}

impl DataFile {
    /// `None` comes with at least one error.
    pub fn read(source: Arc<Source>, problems: &mut Problems) -> Option<Self> {
        let json = Json::parse(source, problems)?;
        let Some(members) = json.root().members() else {
            let problem = json.root().mismatch(code::WRONG_TYPE, "a data file", "an object");
            problems.push(problem.suggest("put it under the name of a field, in `{ }`"));
            return None;
        };
        let mut given = members.filter(|(key, _)| is_version_key(key.text()));
        let version = match given.next() {
            Some((first, value)) => {
                // The parser has reported a key that is repeated letter for letter.
                for (key, _) in given.filter(|(key, _)| key.text() != first.text()) {
                    problems.push(keys::given_twice(key, VERSION_KEY));
                }
                problems.take(schema_version(value))?
            }
            None => 1,
        };
        Some(Self { json, version })
    }

    /// Where problems with the version are reported: at its number, or else at the first brace.
    pub fn version_node(&self) -> Node<'_> {
        keys::get(self.json.root(), VERSION_KEY).unwrap_or(self.json.root())
    }
}
