//! The list of one entity's components: putting one on it, finding one, and taking one off.
//!
//! It is singly linked, since nearly all are short. A long one gets shortcuts on the side.

use std::any::TypeId;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::kernel::world::storage::{Link, Record};
use crate::kernel::world::{Status, World};
use crate::{ComponentId, Entity};

/// How many links are followed before a shortcut is looked for.
pub(in crate::kernel::world) const SHORT: usize = 16;

/// A cache. A restore or a reordering leaves it stale, so each entry is checked as it is used.
#[derive(Default)]
pub(in crate::kernel) struct Shortcuts {
    /// By entity slot.
    last: FxHashMap<u32, ComponentId>,
    /// By component slot.
    previous: FxHashMap<u32, ComponentId>,
    /// By entity slot: the last slot that each search has ruled out. These cannot be checked, so
    /// they are forgotten when a list is reordered or restored, or a component changes its type.
    searched: RefCell<FxHashMap<u32, FxHashMap<Search, u32>>>,
}

/// For the first component that is of a type or trait.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::kernel) enum Search {
    Any(TypeId),
    NotDestroyed(TypeId),
}

impl Shortcuts {
    pub(in crate::kernel) fn forget_searches(&mut self) {
        self.searched.get_mut().clear();
    }
}

impl World {
    /// The slot that a search of the entity's components finds.
    #[inline(always)]
    pub(in crate::kernel) fn search(&self, entity: Entity, search: Search) -> Option<u32> {
        let mut slot = self.node(entity)?.first_component.get()?;
        for _ in 0..SHORT {
            if self.answers(slot, search) {
                return Some(slot);
            }
            slot = self.components[slot].next.get()?;
        }
        self.search_far(entity.0.index, slot, search)
    }

    /// Goes on from where it last stopped. Components join at the end and are destroyed for good,
    /// so one that was ruled out stays so.
    #[cold]
    fn search_far(&self, entity: u32, reached: u32, search: Search) -> Option<u32> {
        let mut searched = self.shortcuts.searched.borrow_mut();
        let searches = searched.entry(entity).or_default();
        let mut ruled_out = searches.get(&search).copied();
        let from = ruled_out.map_or(Link::to(reached), |slot| self.components[slot].next);
        let found = self.slots_from(from).find(|&slot| {
            let answers = self.answers(slot, search);
            ruled_out = if answers { ruled_out } else { Some(slot) };
            answers
        });
        searches.extend(ruled_out.map(|slot| (search, slot)));
        found
    }

    #[inline(always)]
    fn answers(&self, slot: u32, search: Search) -> bool {
        let record = &self.components[slot];
        match search {
            Search::NotDestroyed(_) if record.status.contains(Status::DESTROYED) => false,
            Search::Any(target) | Search::NotDestroyed(target) => {
                self.kinds[record.kind].is_a(target)
            }
        }
    }

    /// Puts a new component at the end of its entity's list.
    #[inline(always)]
    pub(super) fn list(&mut self, entity: u32, component: ComponentId) {
        let link = Link::to(component.0.index);
        match self.slots_from(self.tree.nodes[entity].first_component).take(SHORT).last() {
            None => self.tree.nodes[entity].first_component = link,
            Some(last) if self.components[last].next == Link::NONE => {
                self.components[last].next = link;
            }
            Some(reached) => self.list_far(entity, component, reached),
        }
    }

    #[cold]
    fn list_far(&mut self, entity: u32, component: ComponentId, reached: u32) {
        let known = self.shortcuts.last.insert(entity, component);
        let known = known.filter(|&it| it != component && self.is_on(it, entity));
        let from = known.map_or(reached, |it| it.0.index);
        let last = self.slots_from(Link::to(from)).last().unwrap_or(from);
        self.components[last].next = Link::to(component.0.index);
        self.shortcuts.previous.insert(component.0.index, self.component_at(last));
    }

    fn is_on(&self, component: ComponentId, entity: u32) -> bool {
        self.record(component).is_some_and(|record| record.entity == entity)
    }

    #[inline(always)]
    pub(super) fn unlist(&mut self, component: ComponentId) {
        let slot = component.0.index;
        let record = self.components[slot];
        let first = self.tree.nodes[record.entity].first_component;
        let previous = match self.slots_from(first).take_while(|&it| it != slot).take(SHORT).last()
        {
            Some(reached) if self.components[reached].next != Link::to(slot) => {
                self.previous_far(first, slot)
            }
            near => near,
        };
        match previous {
            Some(previous) => self.components[previous].next = record.next,
            None => self.tree.nodes[record.entity].first_component = record.next,
        }
        let Shortcuts { last, previous: links, searched } = &mut self.shortcuts;
        if !(links.is_empty() && last.is_empty() && searched.get_mut().is_empty()) {
            self.mend_shortcuts(component, &record, previous);
        }
    }

    #[cold]
    fn previous_far(&mut self, first: Link, slot: u32) -> Option<u32> {
        let leads_here =
            |&it: &ComponentId| self.record(it).is_some_and(|record| record.next == Link::to(slot));
        if !self.shortcuts.previous.get(&slot).is_some_and(leads_here) {
            let all: Vec<_> = self.slots_from(first).map(|it| self.component_at(it)).collect();
            self.shortcuts.previous.extend(all.windows(2).map(|pair| (pair[1].0.index, pair[0])));
        }
        self.shortcuts.previous.get(&slot).map(|it| it.0.index)
    }

    /// Leaves no shortcut to a component that is off its list, since it lives on for a moment.
    #[cold]
    fn mend_shortcuts(&mut self, gone: ComponentId, record: &Record, previous: Option<u32>) {
        let searched = self.shortcuts.searched.get_mut();
        if let Some(searches) = searched.get_mut(&record.entity) {
            searches.retain(|_, slot| {
                *slot != gone.0.index || previous.inspect(|&it| *slot = it).is_some()
            });
            if searches.is_empty() {
                searched.remove(&record.entity);
            }
        }
        let previous = previous.map(|slot| self.component_at(slot));
        let redirect = |shortcuts: &mut FxHashMap<u32, ComponentId>, key| {
            if shortcuts.get(&key) == Some(&gone) {
                shortcuts.remove(&key);
                shortcuts.extend(previous.map(|previous| (key, previous)));
            }
        };
        redirect(&mut self.shortcuts.last, record.entity);
        self.shortcuts.previous.remove(&gone.0.index);
        if let Some(next) = record.next.get() {
            redirect(&mut self.shortcuts.previous, next);
        }
    }

    /// Moves those of `first` that the entity has to the front of its list, in that order.
    pub(in crate::kernel) fn put_components_first(
        &mut self,
        entity: Entity,
        first: &[ComponentId],
    ) {
        if self.component_ids(entity).take(first.len()).eq(first.iter().copied()) {
            return;
        }
        self.shortcuts.searched.get_mut().remove(&entity.0.index);
        let places: FxHashMap<_, _> = first.iter().zip(0..).collect();
        let mut all: Vec<ComponentId> = self.component_ids(entity).collect();
        all.sort_by_key(|id| places.get(id).copied().unwrap_or(usize::MAX));
        self.tree.nodes[entity.0.index].first_component =
            all.iter().rfold(Link::NONE, |next, id| {
                self.components[id.0.index].next = next;
                Link::to(id.0.index)
            });
    }
}
