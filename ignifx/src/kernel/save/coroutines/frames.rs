//! One coroutine as a save game holds it: its name, the yield it waits at, and its locals by name.

use std::any::TypeId;
use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{catalog, locals, obstacles, sources};
use crate::capture::{Data, RecordWriter, Saver};
use crate::coroutine::support::{AnySlots, Description, Frame};
use crate::kernel::save::state::ClosureName;
use crate::{Capture, Result};

/// What a save calls a coroutine.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Name<'a> {
    pub owner: Option<&'a str>,
    pub(super) name: &'a str,
    /// The id of its code among the save's [`sources`].
    pub(super) source: Option<u64>,
    /// In format version 1, the hash of its yields.
    pub(super) fingerprint: Option<u64>,
}

impl<'a> Name<'a> {
    pub fn read(data: &'a Data) -> Result<Self> {
        let name = data.get("name").ok_or_else(|| data.mismatch("a coroutine"))?.text()?;
        let hash = |key| match data.get(key) {
            Some(&Data::Int(hash)) => hash.try_into().ok(),
            _ => None,
        };
        let (source, fingerprint) = (hash("source"), hash("fingerprint"));
        Ok(Self { owner: data.get("of").map(Data::text).transpose()?, name, source, fingerprint })
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", ClosureName::shown(self.name))?;
        self.owner.map_or(Ok(()), |owner| write!(f, " of {owner}"))
    }
}

/// How the coroutines of one type are written, worked out once for a save.
pub(in crate::kernel) struct Layout {
    pub identity: TypeId,
    description: &'static Description,
    owner: Option<String>,
    name: &'static str,
    /// By the counter.
    stops: Vec<OnceCell<locals::Plan>>,
}

#[derive(Default)]
struct Layouts(FxHashMap<(TypeId, bool), Rc<Layout>>);

/// Writes a suspended coroutine that is held as a value.
pub fn pack(description: &'static Description, frame: &dyn Frame, saver: &mut Saver) -> Result {
    let layout = Layout::of(description, frame, saver)?;
    let mut record = RecordWriter::new(saver);
    layout.put_state(frame, &mut record)?;
    layout.put_name(frame, &mut record)?;
    record.finish()
}

impl Layout {
    pub fn of(
        description: &'static Description,
        frame: &dyn Frame,
        saver: &mut Saver,
    ) -> Result<Rc<Self>> {
        let key @ (identity, _) = (frame.identity().0, saver.is_for_hashing());
        if let Some(known) = saver.shared::<Layouts>().0.get(&key) {
            return Ok(known.clone());
        }
        let (owner, name) = catalog::name_of(description, frame, saver)
            .ok_or_else(|| obstacles::nameless(description, frame.counter()))?;
        let stops = description.stops.iter().map(|_| OnceCell::new()).collect();
        let layout = Rc::new(Self { identity, description, owner, name, stops });
        saver.shared::<Layouts>().0.insert(key, layout.clone());
        Ok(layout)
    }

    /// Writes what [`Name::read`] reads, and adds the code to the save's sources.
    pub fn put_name(&self, frame: &dyn Frame, record: &mut RecordWriter) -> Result {
        let Self { description, ref owner, name, .. } = *self;
        if !record.saver().is_for_hashing() {
            let name = Name { owner: owner.as_deref(), name, source: None, fingerprint: None };
            let source = sources::add(&name, description, frame, record.saver())?;
            record.try_put("source", |saver| source.__pack(saver))?;
        }
        if let Some(owner) = owner {
            record.try_put("of", |saver| owner.__pack(saver))?;
        }
        record.try_put("name", |saver| saver.packer.name(name))
    }

    #[inline]
    pub fn put_state(&self, frame: &dyn Frame, record: &mut RecordWriter) -> Result {
        let counter = frame.counter();
        self.put_locals(counter, frame.slots(), record)?;
        if let Some(wait) = frame.wait() {
            record.try_put("wait", |saver| wait.pack(saver)).map_err(|error| {
                obstacles::within_wait(self.description, counter, &frame.wait_facts(), error)
            })?;
        } else if counter > 0 {
            record.try_put("entry", |saver| frame.entry().__pack(saver))?;
        }
        let Some((counter, slots)) = frame.checkpoint() else { return Ok(()) };
        record.try_put("checkpoint", |saver| {
            let mut record = RecordWriter::new(saver);
            self.put_locals(counter, slots, &mut record)?;
            record.finish()
        })
    }

    fn put_locals(&self, counter: u32, slots: &dyn AnySlots, record: &mut RecordWriter) -> Result {
        let plan = self.stops.get(counter as usize).ok_or_else(obstacles::running)?;
        let is_for_hashing = record.saver().is_for_hashing();
        plan.get_or_init(|| locals::Plan::new(self.description, counter, slots, is_for_hashing))
            .put(slots, record)
    }
}
