//! One coroutine as a save game holds it: its name, the yield it waits at, and its locals by name.

use std::fmt;

use super::{catalog, locals, obstacles, sources};
use crate::capture::{Data, Saver};
use crate::coroutine::support::{Description, Frame};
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

/// Saves a suspended coroutine.
pub fn save(description: &Description, frame: &dyn Frame, saver: &mut Saver) -> Result<Data> {
    let counter = frame.counter();
    let (owner, name) = catalog::name_of(description, frame, saver)
        .ok_or_else(|| obstacles::nameless(description, counter))?;
    let mut record = locals::save(description, counter, &frame.slots(), saver)?;
    if !saver.is_for_hashing() {
        let name = Name { owner: owner.as_deref(), name, source: None, fingerprint: None };
        record
            .push(("source".into(), sources::add(&name, description, frame, saver)?.save(saver)?));
    }
    record.extend(owner.map(|owner| ("of".into(), Data::Text(owner.into()))));
    record.push(("name".into(), Data::Text(name.into())));
    if let Some(wait) = frame.wait() {
        let wait = wait.save(saver).map_err(|error| {
            obstacles::within_wait(description, counter, &frame.wait_facts(), error)
        })?;
        record.push(("wait".into(), wait));
    } else if counter > 0 {
        record.push(("entry".into(), frame.entry().save(saver)?));
    }
    if let Some((counter, slots)) = frame.checkpoint() {
        let checkpoint = locals::save(description, counter, &slots, saver)?;
        record.push(("checkpoint".into(), Data::Record(checkpoint)));
    }
    Ok(Data::Record(record))
}
