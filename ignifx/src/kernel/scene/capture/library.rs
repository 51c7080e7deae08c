//! The scene files that a save game carries.
//!
//! It has their text, so that an instance stays what it was when its prefab has since been edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use ignifx_format::scene::{Bundle, SceneFile};
use ignifx_format::{Problems, Severity, Source};
use rustc_hash::FxHashMap;

use crate::capture::{Data, Loader, RecordWriter, Saver};
use crate::scene::Prefab;
use crate::scene::problem::verdict;
use crate::scene::source::gather;
use crate::{Capture, Code, Error, Result};

#[derive(Capture, Clone, PartialEq, Eq, Hash)]
struct Text {
    name: String,
    text: String,
}

/// A file and the prefabs that it nests, as positions among the texts.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Document {
    root: usize,
    prefabs: BTreeMap<String, usize>,
    /// See [`Bundle::checks_positions`]. The saved handles fit only the expansion that they came from.
    checks_positions: bool,
}

impl Capture for Document {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let mut record = RecordWriter::new(saver);
        record.put("root", &self.root)?;
        record.put("prefabs", &self.prefabs)?;
        if self.checks_positions {
            record.put("checksPositions", &true)?;
        }
        Ok(record.finish())
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        Ok(Self {
            root: data.load_entry("root", loader)?,
            prefabs: data.load_entry("prefabs", loader)?,
            checks_positions: data.get("checksPositions") == Some(&Data::Bool(true)),
        })
    }
}

#[derive(Capture, Default)]
pub(super) struct Library {
    texts: Vec<Text>,
    documents: Vec<Document>,
}

/// Fills a library. Equal files are entered once, whether or not they were read as one.
#[derive(Default)]
pub(super) struct Librarian {
    pub library: Library,
    by_pointer: FxHashMap<*const SceneFile, usize>,
    texts: FxHashMap<Text, usize>,
    documents: FxHashMap<Document, usize>,
}

impl Librarian {
    /// The bundle's position among the documents.
    pub fn enter(&mut self, bundle: &Bundle) -> usize {
        let root = self.enter_file(&bundle.root);
        let prefabs = bundle.prefabs.iter().map(|(at, file)| (at.clone(), self.enter_file(file)));
        // It changes the expansion only under a stale hash.
        let mut stale = Problems::default();
        bundle.check_hashes(Severity::Warning, &mut stale);
        let checks_positions = bundle.checks_positions && !stale.is_empty();
        let document = Document { root, prefabs: prefabs.collect(), checks_positions };
        position(&mut self.documents, &mut self.library.documents, document)
    }

    fn enter_file(&mut self, file: &Arc<SceneFile>) -> usize {
        *self.by_pointer.entry(Arc::as_ptr(file)).or_insert_with(|| {
            let source = file.json.source();
            let text = Text { name: source.name().to_owned(), text: source.text().to_owned() };
            position(&mut self.texts, &mut self.library.texts, text)
        })
    }
}

fn position<T: Clone + Eq + std::hash::Hash>(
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
        let source = |it: &Text| Source::new(&it.name, &it.text);
        let mut read = |address: &str| {
            text_at(address).map(|it| it.text.clone().into()).ok_or_else(|| missing().to_string())
        };
        let mut problems = Problems::default();
        let root = source(self.texts.get(*root).ok_or_else(missing)?);
        let (mut bundle, _) = verdict(gather(root, &mut read, &mut problems), problems)?;
        bundle.checks_positions = *checks_positions;
        // A prefab that was made from text is not named for its address.
        for (address, file) in &mut bundle.prefabs {
            let renamed = text_at(address).filter(|it| it.name != *address);
            let read = renamed.and_then(|it| SceneFile::read(source(it), &mut Problems::default()));
            read.into_iter().for_each(|read| *file = Arc::new(read));
        }
        Ok(bundle)
    }

    fn of(bundle: &Bundle) -> Self {
        let mut librarian = Librarian::default();
        librarian.enter(bundle);
        librarian.library
    }
}

crate::capture::capture_as! {
    Prefab => Library: |it| Library::of(&it.bundle), |read| {
        read.read(0).ok().map(|bundle| Self { bundle, warnings: Vec::new() })
    };
}
