//! The base of a merge: what a level's files said when it was built, or last merged.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use ignifx_format::Source;
use ignifx_format::limits::FILE_BYTES;
use ignifx_format::scene::{Bundle, SceneFile};
use lz4_flex::block::{compress_prepend_size, uncompressed_size};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::capture::{decompress, impossible};
use crate::kernel::handle::Handle;
use crate::scene::plan::Handles;
use crate::scene::problem::with_problems;
use crate::scene::source::gather;
use crate::{Result, World};

/// A loaded scene's files, and what each of their entries became.
pub(in crate::kernel::scene) struct Level {
    pub files: Files,
    pub handles: Handles,
}

/// A [`Bundle`] as text, which takes far less memory.
#[derive(Clone)]
pub(in crate::kernel::scene) struct Files {
    pub root: Rc<Text>,
    pub prefabs: BTreeMap<String, Rc<Text>>,
    pub checks_positions: bool,
}

pub(in crate::kernel::scene) struct Text {
    pub name: String,
    hash: OnceCell<u64>,
    contents: RefCell<Contents>,
}

/// The first save compresses a text, and only a merge reads it again.
enum Contents {
    Plain(Arc<Source>),
    Compressed(Vec<u8>),
}

pub(in crate::kernel::scene) fn hash_of(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

impl Text {
    fn of(file: &SceneFile) -> Rc<Self> {
        let source = file.json.source();
        let contents = RefCell::new(Contents::Plain(source.clone()));
        Rc::new(Self { name: source.name().to_owned(), hash: OnceCell::new(), contents })
    }

    pub fn from_compressed(name: String, hash: u64, bytes: Vec<u8>) -> Self {
        Self { name, hash: hash.into(), contents: RefCell::new(Contents::Compressed(bytes)) }
    }

    pub fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| self.source().map_or(0, |it| hash_of(it.text())))
    }

    pub fn compressed(&self) -> Vec<u8> {
        self.hash();
        let contents = &mut *self.contents.borrow_mut();
        let bytes = match contents {
            Contents::Plain(source) => compress_prepend_size(source.text().as_bytes()),
            Contents::Compressed(bytes) => return bytes.clone(),
        };
        *contents = Contents::Compressed(bytes.clone());
        bytes
    }

    pub fn source(&self) -> Result<Arc<Source>> {
        match &*self.contents.borrow() {
            Contents::Plain(source) => Ok(source.clone()),
            Contents::Compressed(bytes) => {
                let block = uncompressed_size(bytes).ok().filter(|it| it.0 <= FILE_BYTES);
                let bytes = block.and_then(|(length, block)| decompress(block, length));
                let text = bytes.and_then(|it| String::from_utf8(it).ok());
                let text = text.ok_or_else(|| impossible("a level whose text cannot be read"))?;
                Ok(Source::new(&self.name, text))
            }
        }
    }
}

impl Files {
    pub fn of(bundle: &Bundle) -> Self {
        let prefabs = bundle.prefabs.iter().map(|(at, file)| (at.clone(), Text::of(file)));
        let (root, checks_positions) = (Text::of(&bundle.root), bundle.checks_positions);
        Self { root, prefabs: prefabs.collect(), checks_positions }
    }

    pub fn parse(&self) -> Result<Bundle> {
        let mut read = |address: &str| {
            let text = self.prefabs.get(address).ok_or("the save lacks it")?;
            Ok(text.source().map_err(|it| it.to_string())?.text().into())
        };
        let root = self.root.source()?;
        let (bundle, _) = with_problems(|problems| gather(root, &mut read, problems))?;
        Ok(Bundle { checks_positions: self.checks_positions, ..bundle })
    }
}

impl World {
    /// Has the levels know what a revert has made again by its new handles.
    pub(in crate::kernel::scene) fn follow_remade(&mut self, before: &Handles, after: &Handles) {
        fn changes<T: Copy + Eq + std::hash::Hash>(old: &[T], new: &[T]) -> FxHashMap<T, T> {
            old.iter().copied().zip(new.iter().copied()).filter(|(old, new)| old != new).collect()
        }
        let mut entities = changes(&before.entities, &after.entities);
        let mut components = changes(&before.components, &after.components);
        entities.retain(|old, _| old.0 != Handle::DANGLING);
        components.retain(|old, _| old.0 != Handle::DANGLING);
        if entities.is_empty() && components.is_empty() {
            return;
        }
        for level in self.scene_state.levels.get_mut().values_mut() {
            let mut handles = level.handles.clone();
            handles.entities.iter_mut().for_each(|it| *it = *entities.get(it).unwrap_or(it));
            handles.components.iter_mut().for_each(|it| *it = *components.get(it).unwrap_or(it));
            *level = Rc::new(Level { files: level.files.clone(), handles });
        }
    }
}
