//! The bases of a save's levels, which a load merges their files against.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::capture::{Bytes, impossible};
use crate::scene::merge::{Files, Level, Text};
use crate::scene::plan::Handles;
use crate::{Capture, ComponentId, Entity, Result, Scene};

#[derive(Capture)]
pub(super) struct SavedLevels {
    texts: Vec<SavedText>,
    scenes: Vec<SavedLevel>,
}

#[derive(Capture)]
struct SavedText {
    name: String,
    hash: u64,
    compressed: Bytes,
}

#[derive(Capture)]
struct SavedLevel {
    scene: Scene,
    root: usize,
    prefabs: BTreeMap<String, usize>,
    checks_positions: bool,
    entities: Bytes,
    components: Bytes,
}

impl SavedLevels {
    pub fn of(levels: &BTreeMap<Scene, Rc<Level>>) -> Self {
        let (mut texts, mut places) = (Vec::new(), FxHashMap::default());
        let mut place_of = |text: &Text| {
            *places.entry((text.name.clone(), text.hash())).or_insert_with(|| {
                let (name, hash, compressed) =
                    (text.name.clone(), text.hash(), Bytes(text.compressed()));
                texts.push(SavedText { name, hash, compressed });
                texts.len() - 1
            })
        };
        let scenes = Vec::from_iter(levels.iter().map(|(&scene, level)| {
            let Level { files, handles } = &**level;
            SavedLevel {
                scene,
                root: place_of(&files.root),
                prefabs: files.prefabs.iter().map(|(at, it)| (at.clone(), place_of(it))).collect(),
                checks_positions: files.checks_positions,
                entities: pack(handles.entities.iter().map(|it| it.to_bits())),
                components: pack(handles.components.iter().map(|it| it.to_bits())),
            }
        }));
        Self { texts, scenes }
    }

    pub fn into_levels(self) -> Result<BTreeMap<Scene, Rc<Level>>> {
        let text =
            |it: SavedText| Rc::new(Text::from_compressed(it.name, it.hash, it.compressed.0));
        let texts = Vec::from_iter(self.texts.into_iter().map(text));
        let level = |saved: SavedLevel| {
            let prefabs =
                saved.prefabs.into_iter().map(|(at, it)| Some((at, texts.get(it)?.clone())));
            let files = Files {
                root: texts.get(saved.root)?.clone(),
                prefabs: prefabs.collect::<Option<_>>()?,
                checks_positions: saved.checks_positions,
            };
            let handles = Handles {
                entities: unpack(&saved.entities, Entity::from_bits)?,
                components: unpack(&saved.components, ComponentId::from_bits)?,
            };
            Some((saved.scene, Rc::new(Level { files, handles })))
        };
        let levels: Option<_> = self.scenes.into_iter().map(level).collect();
        levels.ok_or_else(|| impossible("a level that no game could have"))
    }
}

/// Each handle as its XOR with the one before, in LEB128. Neighbours mostly take a byte.
fn pack(handles: impl Iterator<Item = u64>) -> Bytes {
    let (mut bytes, mut previous) = (Vec::new(), 0);
    for handle in handles {
        // A `Vec` takes all that it is given.
        _ = leb128::write::unsigned(&mut bytes, handle ^ std::mem::replace(&mut previous, handle));
    }
    Bytes(bytes)
}

fn unpack<T>(bytes: &Bytes, from_bits: fn(u64) -> Option<T>) -> Option<Box<[T]>> {
    let (mut rest, mut handles, mut bits) = (&bytes.0[..], Vec::new(), 0);
    while !rest.is_empty() {
        bits ^= leb128::read::unsigned(&mut rest).ok()?;
        // An even generation is that of a free slot, which no handle may name.
        handles.push(from_bits(bits).filter(|_| bits >> 32 & 1 == 1)?);
    }
    Some(handles.into())
}
