//! The list of one entity's components: linking one, finding one, and unlinking one.
//!
//! The list is singly linked, since nearly all are short. A long one is indexed on the side, so
//! that an entity with thousands of components does not take quadratic time.

use std::any::TypeId;
use std::cell::{RefCell, RefMut};

use rustc_hash::FxHashMap;

use crate::kernel::world::storage::Link;
use crate::kernel::world::{Status, World};
use crate::{ComponentId, Entity};

/// How many links are followed before the index is used.
const SHORT: usize = 16;

/// A cache of indexes, by entity slot.
#[derive(Default)]
pub(in crate::kernel) struct LongLists(RefCell<FxHashMap<u32, ListIndex>>);

struct ListIndex {
    /// The component before each one. `Link::NONE` stands for both ends of the list.
    previous: FxHashMap<Link, Link>,
    /// The last component that each search has ruled out. Components join at the end and stay
    /// destroyed, so a search never has to look at those again.
    ruled_out: FxHashMap<Search, Link>,
}

/// A search for the first component that is of a type or trait.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::kernel) enum Search {
    Any(TypeId),
    NotDestroyed(TypeId),
}

impl LongLists {
    /// Must be called when the lists are replaced, or a component changes its type.
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    #[inline]
    fn get_mut(&mut self, entity: u32) -> Option<&mut ListIndex> {
        let all = self.0.get_mut();
        if all.is_empty() { None } else { all.get_mut(&entity) }
    }
}

impl World {
    /// The slot that a search of the entity's components finds.
    #[inline(always)]
    pub(in crate::kernel) fn search(&self, entity: Entity, search: Search) -> Option<u32> {
        let mut slot = self.node(entity)?.first_component.get()?;
        for _ in 0..SHORT {
            if self.matches(slot, search) {
                return Some(slot);
            }
            slot = self.components[slot].next.get()?;
        }
        self.search_long_list(entity.0.index, slot, search)
    }

    #[cold]
    fn search_long_list(&self, entity: u32, reached: u32, search: Search) -> Option<u32> {
        let mut index = self.list_index(entity);
        let ruled_out = index.ruled_out.entry(search).or_insert(Link::NONE);
        let from = ruled_out.get().map_or(Link::to(reached), |slot| self.components[slot].next);
        for slot in self.slots_from(from) {
            if self.matches(slot, search) {
                return Some(slot);
            }
            *ruled_out = Link::to(slot);
        }
        None
    }

    #[inline(always)]
    fn matches(&self, slot: u32, search: Search) -> bool {
        let record = &self.components[slot];
        match search {
            Search::NotDestroyed(_) if record.status.contains(Status::DESTROYED) => false,
            Search::Any(target) | Search::NotDestroyed(target) => {
                self.kinds[record.kind].is_a(target)
            }
        }
    }

    #[cold]
    fn list_index(&self, entity: u32) -> RefMut<'_, ListIndex> {
        let build = || {
            let links = self.slots_from(self.tree.nodes[entity].first_component).map(Link::to);
            let previous =
                links.clone().chain([Link::NONE]).zip([Link::NONE].into_iter().chain(links));
            ListIndex { previous: previous.collect(), ruled_out: FxHashMap::default() }
        };
        RefMut::map(self.long_lists.0.borrow_mut(), |all| all.entry(entity).or_insert_with(build))
    }

    /// Makes the link that leads to `old` lead to `new`, and returns the component that has it.
    #[inline(always)]
    fn replace_link(&mut self, entity: u32, old: Link, new: Link) -> Link {
        let first = self.tree.nodes[entity].first_component;
        if first == old {
            self.tree.nodes[entity].first_component = new;
            return Link::NONE;
        }
        let near = self.slots_from(first).take(SHORT).find(|&it| self.components[it].next == old);
        let previous = near.or_else(|| self.list_index(entity).previous[&old].get());
        previous.inspect(|&slot| self.components[slot].next = new).into()
    }

    /// Puts a new component at the end of its entity's list.
    #[inline(always)]
    pub(super) fn link_component(&mut self, entity: u32, slot: u32) {
        let last = self.replace_link(entity, Link::NONE, Link::to(slot));
        if let Some(index) = self.long_lists.get_mut(entity) {
            index.previous.extend([(Link::to(slot), last), (Link::NONE, Link::to(slot))]);
        }
    }

    #[inline(always)]
    pub(super) fn unlink_component(&mut self, slot: u32) {
        let (record, link) = (self.components[slot], Link::to(slot));
        let previous = self.replace_link(record.entity, link, record.next);
        if let Some(index) = self.long_lists.get_mut(record.entity) {
            index.previous.remove(&link);
            index.previous.insert(record.next, previous);
            index.ruled_out.values_mut().filter(|it| **it == link).for_each(|it| *it = previous);
            if index.previous.len() == 1 {
                self.long_lists.0.get_mut().remove(&record.entity);
            }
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
        self.long_lists.0.get_mut().remove(&entity.0.index);
        let places: FxHashMap<_, _> = first.iter().zip(0..).collect();
        let mut all: Vec<ComponentId> = self.component_ids(entity).collect();
        all.sort_by_key(|id| places.get(id).copied().unwrap_or(usize::MAX));
        self.tree.nodes[entity.0.index].first_component =
            all.iter().rfold(Link::NONE, |next, id| {
                self.components[id.0.index].next = next;
                self.kinds.addresses.forget(id.0.index, entity.0.index);
                Link::to(id.0.index)
            });
    }
}
