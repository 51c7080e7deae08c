//! The scene files that are embedded in a save game.
//!
//! A save holds their text, so that a load can tell what an edit to a prefab has changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use ignifx_format::scene::{Bundle, SceneFile};
use ignifx_format::{Problems, Severity, Source};
use rustc_hash::FxHashMap;

use crate::scene::Prefab;
use crate::scene::merge::hash_of;
use crate::scene::problem::with_problems;
use crate::scene::source::gather;
use crate::{Capture, Code, Error, Result};

#[derive(Capture, Clone, PartialEq, Eq, Hash)]
struct FileText {
    name: String,
    text: String,
}

/// A file and the prefabs that it nests, as indices into the texts.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Document {
    root: usize,
    prefabs: BTreeMap<String, usize>,
    /// See [`Bundle::checks_positions`]. The saved handles fit only the expansion that they came from.
    checks_positions: bool,
}

record! {
    Document { root: "root", prefabs: "prefabs"; optional checks_positions: "checksPositions" }
}

#[derive(Capture, Default)]
pub(super) struct Library {
    texts: Vec<FileText>,
    documents: Vec<Document>,
}

/// Builds a [`Library`], in which equal files are stored once.
#[derive(Default)]
pub(super) struct LibraryBuilder {
    pub library: Library,
    by_pointer: FxHashMap<*const SceneFile, usize>,
    texts: FxHashMap<FileText, usize>,
    documents: FxHashMap<Document, usize>,
}

impl LibraryBuilder {
    /// Adds the bundle, and gives its index among the documents.
    pub fn add(&mut self, bundle: &Bundle) -> usize {
        let root = self.add_file(&bundle.root);
        let prefabs = bundle.prefabs.iter().map(|(at, file)| (at.clone(), self.add_file(file)));
        // The flag only matters when a hash is stale. Leaving it off otherwise keeps saves equal.
        let mut stale = Problems::default();
        bundle.check_hashes(Severity::Warning, &mut stale);
        let checks_positions = bundle.checks_positions && !stale.is_empty();
        let document = Document { root, prefabs: prefabs.collect(), checks_positions };
        intern(&mut self.documents, &mut self.library.documents, document)
    }

    fn add_file(&mut self, file: &Arc<SceneFile>) -> usize {
        *self.by_pointer.entry(Arc::as_ptr(file)).or_insert_with(|| {
            let source = file.json.source();
            let text = FileText { name: source.name().to_owned(), text: source.text().to_owned() };
            intern(&mut self.texts, &mut self.library.texts, text)
        })
    }
}

fn intern<T: Clone + Eq + std::hash::Hash>(
    known: &mut FxHashMap<T, usize>,
    list: &mut Vec<T>,
    item: T,
) -> usize {
    *known.entry(item).or_insert_with_key(|item| {
        list.push(item.clone());
        list.len() - 1
    })
}

impl Library {
    pub fn read(&self, document: usize) -> Result<Bundle> {
        let missing =
            || Error::new(Code::SAVE_MISMATCH, "the save lacks a scene file that it names");
        let Document { root, prefabs, checks_positions } =
            self.documents.get(document).ok_or_else(missing)?;
        let text_at = |address: &str| self.texts.get(*prefabs.get(address)?);
        let source = |it: &FileText| Source::new(&it.name, &it.text);
        let mut read = |address: &str| {
            text_at(address).map(|it| it.text.clone().into()).ok_or_else(|| missing().to_string())
        };
        let root = source(self.texts.get(*root).ok_or_else(missing)?);
        let (mut bundle, _) = with_problems(|problems| gather(root, &mut read, problems))?;
        bundle.checks_positions = *checks_positions;
        // A prefab that was made from text is not named for its address.
        for (address, file) in &mut bundle.prefabs {
            let renamed = text_at(address).filter(|it| it.name != *address);
            let read = renamed.and_then(|it| SceneFile::read(source(it), &mut Problems::default()));
            read.into_iter().for_each(|read| *file = Arc::new(read));
        }
        Ok(bundle)
    }

    /// The address and hash of each prefab that came from a file.
    pub fn prefab_hashes(&self) -> impl Iterator<Item = (String, u64)> {
        let prefabs = self.documents.iter().flat_map(|it| &it.prefabs);
        let texts = prefabs.map(|(address, at)| (address, &self.texts[*at]));
        texts.filter(|(at, it)| **at == it.name).map(|(at, it)| (at.clone(), hash_of(&it.text)))
    }

    fn of(bundle: &Bundle) -> Self {
        let mut builder = LibraryBuilder::default();
        builder.add(bundle);
        builder.library
    }
}

capture_as! {
    Prefab => Library: |it| Library::of(&it.bundle), |read| {
        read.read(0).ok().map(|bundle| Self { bundle, warnings: Vec::new() })
    };
}
