//! Which coroutines wait for the end of which.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::coroutine::CoroutineHandle;

type List = SmallVec<[CoroutineHandle; 2]>;

#[derive(Clone, Default)]
pub(in crate::kernel::coroutine) struct Watchers {
    /// By the awaited coroutine, in no order.
    lists: FxHashMap<CoroutineHandle, List>,
    /// By the awaited one and its watcher: the position in the list, and how many waits there are.
    pairs: FxHashMap<(CoroutineHandle, CoroutineHandle), (usize, u32)>,
}

impl Watchers {
    pub fn add(&mut self, awaited: CoroutineHandle, watcher: CoroutineHandle) {
        let list = self.lists.entry(awaited).or_default();
        let (_, waits) = self.pairs.entry((awaited, watcher)).or_insert_with(|| {
            list.push(watcher);
            (list.len() - 1, 0)
        });
        *waits += 1;
    }

    pub fn remove(&mut self, awaited: CoroutineHandle, watcher: CoroutineHandle) {
        let Some((position, waits)) = self.pairs.remove(&(awaited, watcher)) else { return };
        if waits > 1 {
            self.pairs.insert((awaited, watcher), (position, waits - 1));
        } else if let Some(list) = self.lists.get_mut(&awaited) {
            list.swap_remove(position);
            if let Some(&moved) = list.get(position) {
                self.pairs.entry((awaited, moved)).and_modify(|pair| pair.0 = position);
            }
        }
    }

    pub fn shrink(&mut self) {
        self.lists.shrink_to_fit();
        self.pairs.shrink_to_fit();
    }

    pub fn of(&self, awaited: CoroutineHandle) -> &[CoroutineHandle] {
        self.lists.get(&awaited).map_or(&[], |list| list)
    }

    pub fn take(&mut self, awaited: CoroutineHandle) -> List {
        let list = self.lists.remove(&awaited).unwrap_or_default();
        list.iter().for_each(|&watcher| _ = self.pairs.remove(&(awaited, watcher)));
        list
    }
}
