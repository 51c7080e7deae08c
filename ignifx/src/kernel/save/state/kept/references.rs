//! The signals and made assets in kept data. Each file numbers them afresh.

use std::collections::BTreeMap;

use crate::assets::{AnyAsset, MADE, made_numbered};
use crate::capture::{Capture, Data, Loader, Saver};
use crate::kernel::world::signal::{SIGNAL, signal_numbered};
use crate::{Result, Signal};

#[derive(Clone, Copy)]
pub(super) enum Reference {
    Signal(u64),
    Asset(u64),
}

/// The key under which a record has such a number, and the reference that it makes.
pub(super) fn reference_in(data: &Data) -> Option<(&'static str, Reference)> {
    let number = |key| match data.get(key) {
        Some(&Data::Int(number)) => u64::try_from(number).ok(),
        _ => None,
    };
    let is_source = || ["about", "once", "deferred"].iter().all(|key| data.get(key).is_some());
    let signal = |key| Some((key, Reference::Signal(number(key)?)));
    signal(SIGNAL)
        .or_else(|| signal("signal").filter(|_| is_source()))
        .or_else(|| Some((MADE, Reference::Asset(number(MADE)?))))
}

/// Gives each reference the number that `new` has for it. With none, it refers to nothing.
pub(super) fn renumber(data: &mut Data, new: &mut dyn FnMut(Reference) -> Option<Data>) {
    let reference = reference_in(data).map(|(key, it)| (key, new(it)));
    match (data, reference) {
        (data, Some((MADE, None))) => *data = Data::Null,
        (Data::Record(fields), Some((key, number))) => {
            if let Some(field) = fields.iter_mut().find(|it| it.0 == key) {
                field.1 = number.unwrap_or_default();
            }
        }
        (Data::Record(fields), None) => fields.iter_mut().for_each(|it| renumber(&mut it.1, new)),
        (Data::List(items), _) => items.iter_mut().for_each(|it| renumber(it, new)),
        (Data::Map(entries), _) => {
            entries.iter_mut().flat_map(|(key, it)| [key, it]).for_each(|it| renumber(it, new));
        }
        _ => {}
    }
}

/// A hash that is the same in any file.
pub(super) fn content_hash(data: &Data) -> u64 {
    let mut data = data.clone();
    renumber(&mut data, &mut |_| Some(Data::Int(0)));
    data.stable_hash()
}

/// What the numbers of one file stood for. As a snapshot's do, its signals count as out of use, so
/// that no coroutine waits for one in vain.
#[derive(Default)]
pub(in crate::kernel) struct References {
    signals: BTreeMap<u64, Signal>,
    assets: BTreeMap<u64, AnyAsset>,
}

impl References {
    /// Takes hold of what `data` refers to.
    pub(super) fn add(&mut self, data: &mut Data, loader: &mut Loader) {
        renumber(data, &mut |reference| {
            let (Reference::Signal(number) | Reference::Asset(number)) = reference;
            match reference {
                Reference::Signal(_) => {
                    _ = self.signals.insert(number, signal_numbered(number, loader));
                }
                Reference::Asset(_) => {
                    _ = self.assets.insert(number, made_numbered(number, loader)?)
                }
            }
            Some(Data::Int(number.into()))
        });
    }

    pub(super) fn has_signal(&self, number: u64) -> bool {
        self.signals.contains_key(&number)
    }

    /// The number that the file which is being written has for the same thing.
    pub(super) fn number(&self, reference: Reference, saver: &mut Saver) -> Option<Data> {
        let (saved, key): (Result<Data>, _) = match reference {
            Reference::Signal(number) => (self.signals.get(&number)?.save(saver), SIGNAL),
            Reference::Asset(number) => (self.assets.get(&number)?.save(saver), MADE),
        };
        saved.ok()?.get(key).cloned()
    }
}
