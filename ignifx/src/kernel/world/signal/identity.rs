//! What makes two signals the same one, in memory and across a save.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::capture::support::pack_variant;
use crate::capture::{Capture, Data, HeldSignals, Loader, Saver};
use crate::{Result, Signal};

/// The tag of a saved [`Signal`].
pub(in crate::kernel) const SIGNAL: &str = "$signal";

/// A signal and its clones share one, whose address tells it from any other.
#[derive(Default)]
pub(in crate::kernel) struct Identity {
    /// How many [`Signal`]s have it, other than those in snapshots.
    pub(super) holders: Cell<usize>,
    /// How many of those belong to a [`BlockedHolder`](super::BlockedHolder).
    pub(super) blocked_holders: Cell<usize>,
    /// One for each world in which it has been connected to.
    lists: RefCell<SmallVec<[Weak<MaybeDead>; 1]>>,
}

/// The addresses of the signals that a world has to check, since they may have lost their emitters.
pub(super) type MaybeDead = RefCell<Vec<usize>>;

impl Identity {
    /// Whether only blocked coroutines hold it, if anything does.
    pub(super) fn may_be_dead(&self) -> bool {
        self.holders.get() <= self.blocked_holders.get()
    }

    /// Has the signal put itself on `list` whenever it may have become dead.
    pub(super) fn watch(&self, list: &Rc<MaybeDead>) {
        let mut lists = self.lists.borrow_mut();
        lists.retain(|it| it.strong_count() > 0 && it.as_ptr() != Rc::as_ptr(list));
        lists.push(Rc::downgrade(list));
        drop(lists);
        self.list_if_maybe_dead();
    }

    pub(super) fn list_if_maybe_dead(&self) {
        if self.may_be_dead() {
            for list in self.lists.borrow().iter().filter_map(Weak::upgrade) {
                list.borrow_mut().push(std::ptr::from_ref(self).addr());
            }
        }
    }
}

thread_local!(static FOR_SNAPSHOT: Cell<bool> = const { Cell::new(false) });

/// The signals that `copy` copies or loads belong to a snapshot, and so do not count as in use.
pub(in crate::kernel) fn for_snapshot<T>(copy: impl FnOnce() -> T) -> T {
    struct Reset(bool);

    impl Drop for Reset {
        fn drop(&mut self) {
            FOR_SNAPSHOT.set(self.0);
        }
    }

    let _reset = Reset(FOR_SNAPSHOT.replace(true));
    copy()
}

/// One [`Signal`]'s reference to its identity. It counts as a holder unless it is in a snapshot.
pub(super) struct Hold {
    pub(super) identity: Rc<Identity>,
    counts: bool,
}

impl Hold {
    pub(super) fn first() -> Self {
        let identity = Identity { holders: Cell::new(1), ..Identity::default() };
        Self { identity: Rc::new(identity), counts: true }
    }

    pub(super) fn another(identity: Rc<Identity>) -> Self {
        let counts = !FOR_SNAPSHOT.get();
        identity.holders.set(identity.holders.get() + usize::from(counts));
        Self { identity, counts }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if self.counts {
            self.identity.holders.update(|count| count - 1);
            self.identity.list_if_maybe_dead();
        }
    }
}

/// The numbers that a save has given to signals.
#[derive(Default)]
pub(super) struct Numbers {
    by_address: FxHashMap<usize, u64>,
    met: Vec<Rc<Identity>>,
    /// Those that the game being saved has as a [`Signal`]. The history numbers others too.
    held: FxHashSet<u64>,
    /// Those of the resources that survive a load.
    surviving: FxHashSet<u64>,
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

    pub(super) fn give_surviving(&mut self, identity: &Rc<Identity>) {
        let number = self.give(identity);
        self.surviving.insert(number);
    }

    /// Whether a loaded game will have the signal to emit.
    pub(super) fn is_restored(&self, identity: &Rc<Identity>) -> bool {
        self.find(identity)
            .is_some_and(|it| self.held.contains(&it) || self.surviving.contains(&it))
    }

    pub(super) fn find(&self, identity: &Rc<Identity>) -> Option<u64> {
        self.by_address.get(&Rc::as_ptr(identity).addr()).copied()
    }
}

/// Comes before each game that `saver` saves.
pub(in crate::kernel) fn forget_held_signals(saver: &mut Saver) {
    saver.shared::<Numbers>().held.clear();
}

/// Whether a load has finished the game itself, so that what follows is its history.
#[derive(Default)]
pub(super) struct GameIsLoaded(pub(super) bool);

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
pub(in crate::kernel) fn numbered_signals(saver: &mut Saver) -> Vec<Signal> {
    let met = saver.shared::<Numbers>().met.iter().cloned();
    for_snapshot(|| met.map(|identity| Signal::with_identity(Some(identity))).collect())
}

/// The signal of this number in the save, whatever the type of its values. It does not count as in use.
pub(in crate::kernel) fn signal_numbered(number: u64, loader: &mut Loader) -> Signal {
    let identity = loader.shared::<Identities>().0.entry(number).or_default().0.clone();
    for_snapshot(|| Signal::with_identity(Some(identity)))
}

/// Whether a value of the game's has been loaded with the signal of this number.
pub(in crate::kernel) fn is_signal_loaded(number: u64, loader: &mut Loader) -> bool {
    loader.shared::<Identities>().0.get(&number).is_some_and(|it| it.1.is_some())
}

/// Has `loader` give these same signals for their numbers, with all that is connected to them.
pub(in crate::kernel) fn reuse_signals(signals: &[Signal], loader: &mut Loader) {
    let identities = loader.shared::<Identities>();
    (0..).zip(signals).for_each(|(number, signal)| identities.lend(number, signal));
}

/// Has `loader` give the same signals that `saver` has met.
pub(in crate::kernel) fn keep_signals(saver: &mut Saver, loader: &mut Loader) {
    reuse_signals(&numbered_signals(saver), loader);
}

impl<T: 'static> Capture for Signal<T> {
    fn copy(&self) -> Result<Self> {
        Ok(Self::with_identity(self.used_identity().cloned()))
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self.used_identity().map(Rc::as_ptr) == copy.used_identity().map(Rc::as_ptr)
    }

    #[inline]
    fn __copy_with(&self, _: &mut crate::capture::Copier) -> Result<Self> {
        self.copy()
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        let numbers = saver.shared::<Numbers>();
        let identity = self.used_identity().or(numbers.includes_unused.then(|| self.identity()));
        let number = identity.map(|it| numbers.give(it));
        numbers.held.extend(number);
        pack_variant(SIGNAL, saver, |saver| number.__pack(saver))
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let number = data.untag(SIGNAL).ok_or_else(|| data.mismatch("a signal"))?;
        let number = Option::load(number, loader)?;
        let identity = number.map(|it| loader.shared::<Identities>().of::<T>(it));
        let make = || Self::with_identity(identity);
        Ok(if loader.shared::<GameIsLoaded>().0 { for_snapshot(make) } else { make() })
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.add(self);
    }
}
