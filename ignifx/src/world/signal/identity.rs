//! What makes two signals the same one, in memory and across a save.

use std::any::TypeId;
use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Signal;
use crate::Result;
use crate::capture::{Capture, Data, Loader, Saver};

/// The tag of a saved [`Signal`].
pub(crate) const SIGNAL: &str = "$signal";

/// A signal and its clones share one, whose address tells it from any other.
#[derive(Default)]
pub(crate) struct Identity {
    was_captured: Cell<bool>,
}

impl Identity {
    /// Whether a snapshot or a save has ever held the signal as part of the game.
    pub(super) fn was_captured(&self) -> bool {
        self.was_captured.get()
    }
}

/// The signals that a save has met.
#[derive(Default)]
pub(super) struct Numbers {
    by_address: FxHashMap<usize, u64>,
    met: Vec<Rc<Identity>>,
    /// Whether a signal that has never been used is given an identity, and so a number.
    pub(super) includes_unused: bool,
}

impl Numbers {
    pub(super) fn give(&mut self, identity: &Rc<Identity>) -> u64 {
        *self.by_address.entry(Rc::as_ptr(identity).addr()).or_insert_with(|| {
            self.met.push(identity.clone());
            self.met.len() as u64 - 1
        })
    }

    pub(super) fn find(&self, identity: &Rc<Identity>) -> Option<u64> {
        self.by_address.get(&Rc::as_ptr(identity).addr()).copied()
    }
}

/// The signal of each number that a load has met, and the type of its values once that is known.
#[derive(Default)]
pub(super) struct Identities(FxHashMap<u64, (Rc<Identity>, Option<TypeId>)>);

impl Identities {
    pub(super) fn of<T: 'static>(&mut self, number: u64) -> Rc<Identity> {
        let (identity, value_type) = self.0.entry(number).or_default();
        value_type.get_or_insert(TypeId::of::<T>());
        identity.clone()
    }

    pub(super) fn get(&self, number: u64) -> Option<(Rc<Identity>, Option<TypeId>)> {
        self.0.get(&number).cloned()
    }

    pub(super) fn lend(&mut self, number: u64, signal: &Signal) {
        self.0.insert(number, (signal.identity().clone(), None));
    }
}

/// The signals that `saver` has met, by their numbers, without the types of their values.
pub(crate) fn met_signals(saver: &mut Saver) -> Vec<Signal> {
    let met = saver.shared::<Numbers>().met.iter().cloned();
    met.map(|identity| Signal::with_identity(Some(identity))).collect()
}

/// Has `loader` give these very signals for their numbers, with all that is connected to them.
pub(crate) fn lend_signals(signals: &[Signal], loader: &mut Loader) {
    let identities = loader.shared::<Identities>();
    (0..).zip(signals).for_each(|(number, signal)| identities.lend(number, signal));
}

/// Has `loader` give the very signals that `saver` has met.
pub(crate) fn keep_signals(saver: &mut Saver, loader: &mut Loader) {
    lend_signals(&met_signals(saver), loader);
}

impl<T: 'static> Signal<T> {
    fn captured(identity: Option<Rc<Identity>>) -> Self {
        Self::with_identity(identity.inspect(|it| it.was_captured.set(true)))
    }
}

impl<T: 'static> Capture for Signal<T> {
    fn copy(&self) -> Result<Self> {
        Ok(Self::captured(self.used_identity().cloned()))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let numbers = saver.shared::<Numbers>();
        let identity = self.used_identity().or(numbers.includes_unused.then(|| self.identity()));
        Ok(Data::tagged(SIGNAL, identity.map(|it| numbers.give(it)).save(saver)?))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let number = data.untag(SIGNAL).ok_or_else(|| data.mismatch("a signal"))?;
        let number = Option::load(number, loader)?;
        Ok(Self::captured(number.map(|it| loader.shared::<Identities>().of::<T>(it))))
    }
}
