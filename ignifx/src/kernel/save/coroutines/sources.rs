//! What a save says, once, about the code of each coroutine in it.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::alignment::Alignment;
use super::catalog;
use super::frames::Name;
use super::outline::Outline;
use crate::capture::{Data, Loader, Saver};
use crate::coroutine::support::{Description, Frame, Local, Remake};
use crate::{Capture, Result};

#[derive(Capture)]
pub(super) struct Source {
    outline: String,
    /// How each `for` loop that yields begins, if it is over constants.
    loops: Vec<Data>,
    /// The other coroutines of its owner, none of which is this one renamed.
    pub neighbours: Vec<String>,
}

impl Source {
    /// How the old loop with this position among those that yield began.
    pub fn first_state(&self, position: usize) -> Option<&Data> {
        self.loops.get(position).filter(|state| **state != Data::Null)
    }
}

/// Names one coroutine of one build.
fn id_of(name: &Name, description: &Description) -> u64 {
    xxh3_64(format!("{name}\n{}", description.outline).as_bytes())
}

/// The sources that a saver has made, by the type of the coroutine, and those in use.
#[derive(Default)]
struct Written {
    all: FxHashMap<TypeId, (u64, Rc<Data>)>,
    used: BTreeMap<u64, Rc<Data>>,
}

/// Adds the source of a coroutine to the save, and gives its id.
pub(super) fn add(
    name: &Name,
    description: &Description,
    frame: &dyn Frame,
    saver: &mut Saver,
) -> Result<u64> {
    let identity = frame.identity().0;
    let (id, source) = match saver.shared::<Written>().all.get(&identity) {
        Some(known) => known.clone(),
        None => {
            let loops =
                iterators(description).map(|local| first_state(description, frame, local, saver));
            let source = Source {
                outline: description.outline.to_owned(),
                loops: loops.map(Option::unwrap_or_default).collect(),
                neighbours: catalog::neighbours(frame, saver),
            };
            let made = (id_of(name, description), Rc::new(source.save(saver)?));
            saver.shared::<Written>().all.entry(identity).or_insert(made).clone()
        }
    };
    saver.shared::<Written>().used.insert(id, source);
    Ok(id)
}

fn iterators(description: &Description) -> impl Iterator<Item = usize> {
    (0..description.locals.len()).filter(|&local| description.locals[local].name == Local::LOOP)
}

/// The saved form of a loop's iterator before its first round, if that is a constant.
pub(super) fn first_state(
    description: &Description,
    frame: &dyn Frame,
    local: usize,
    saver: &mut Saver,
) -> Option<Data> {
    let is_constant = description.locals[local].remake == Remake::Initial;
    is_constant.then(|| frame.save_initial(local, saver))?
}

/// The sources of the coroutines that have been saved. A frame of the history has those of the newer
/// ones too, since it may have taken over their coroutines.
pub(in crate::kernel) fn used(saver: &mut Saver) -> Data {
    let used = saver.shared::<Written>().used.iter();
    Data::Map(used.map(|(&id, source)| (Data::Int(id.into()), Data::clone(source))).collect())
}

/// The sources in the save that is being read, and their alignments with this build's code.
#[derive(Default)]
struct Read {
    sources: FxHashMap<u64, Rc<Source>>,
    alignments: FxHashMap<(u64, *const Description), Rc<Alignment>>,
}

pub(in crate::kernel) fn read(data: Option<&Data>, loader: &mut Loader) -> Result {
    let sources = data.map(|data| BTreeMap::<u64, Source>::load(data, loader)).transpose()?;
    let sources = sources.into_iter().flatten().map(|(id, source)| (id, Rc::new(source)));
    loader.shared::<Read>().sources = sources.collect();
    Ok(())
}

/// Adds a source as if the save had it. Its loops are taken to begin as they do now.
pub(super) fn assume(id: u64, outline: &str, neighbours: Vec<String>, loader: &mut Loader) {
    let source = Source { outline: outline.to_owned(), loops: Vec::new(), neighbours };
    loader.shared::<Read>().sources.insert(id, Rc::new(source));
}

pub(super) fn find(name: &Name, loader: &mut Loader) -> Option<Rc<Source>> {
    loader.shared::<Read>().sources.get(&name.source?).cloned()
}

/// Whether the saved coroutine has the outline of `description`.
pub(super) fn is_unchanged(name: &Name, description: &Description, loader: &mut Loader) -> bool {
    match find(name, loader) {
        Some(source) => source.outline == description.outline,
        None => name.source == Some(id_of(name, description)),
    }
}

/// `None` if the save has no outline for it.
pub(super) fn align(
    name: &Name,
    description: &Description,
    loader: &mut Loader,
) -> Result<Option<Rc<Alignment>>> {
    let (Some(id), Some(source)) = (name.source, find(name, loader)) else { return Ok(None) };
    let alignments = &mut loader.shared::<Read>().alignments;
    let key = (id, std::ptr::from_ref(description));
    if let Some(known) = alignments.get(&key) {
        return Ok(Some(Rc::clone(known)));
    }
    let (old, new) = (Outline::parse(&source.outline)?, Outline::parse(description.outline)?);
    let alignment = Rc::new(Alignment::new(old, new));
    alignments.insert(key, Rc::clone(&alignment));
    Ok(Some(alignment))
}
