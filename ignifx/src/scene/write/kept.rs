//! Puts back what a component's entry said that its fields cannot hold.

use std::collections::{BTreeMap, BTreeSet};

use ignifx_format::Data;
use ignifx_format::scene::Op;
use rustc_hash::FxHashMap;

use super::outline::Outline;
use crate::Result;
use crate::scene::plan::Kept;
use crate::scene::state::Origin;

impl Outline<'_> {
    /// Adds it all to `props`, the fields of the component at `index` of the plan.
    pub fn restore_kept(&self, props: &mut Data, origin: Origin<'_>, index: usize) -> Result {
        let Some(notes) = origin.build.plan.notes.get(&(index as u32)) else { return Ok(()) };
        let loaded = self.loaded_props(origin, index, &|subject| self.name(subject))?;
        let is_unchanged = |kept: &&Kept| loaded.get(&kept.keys[0]) == props.get(&kept.keys[0]);
        let lossy = notes.lossy.iter().filter(is_unchanged).map(|kept| (kept.keys.clone(), kept));
        let places = lossy.chain(places(&notes.unknown, &loaded, props)).collect();
        self.put_back(props, places, origin);
        Ok(())
    }

    /// Adds the unknown keys to the fields both as they were loaded and as they are.
    pub fn restore_unknown(&self, [loaded, now]: &mut [Data; 2], origin: Origin<'_>, index: usize) {
        let Some(notes) = origin.build.plan.notes.get(&(index as u32)) else { return };
        self.put_back(now, places(&notes.unknown, loaded, now), origin);
        self.put_back(loaded, places(&notes.unknown, loaded, loaded), origin);
    }

    fn put_back(&self, props: &mut Data, places: Places<'_>, origin: Origin<'_>) {
        for (keys, kept) in places {
            let value = self.relink(kept.value.clone(), origin, kept.scope);
            props.patch(Op::Replace, &keys, Some(value));
        }
    }
}

type Places<'k> = Vec<(Vec<String>, &'k Kept)>;

/// Where each unknown key goes `now`. It stays with its item of a list, and goes when that does.
fn places<'k>(unknown: &'k [Kept], loaded: &Data, now: &Data) -> Places<'k> {
    let mut lists = BTreeMap::new();
    let place = |kept: &'k Kept| {
        let (mut keys, mut old, mut new) = (kept.keys.clone(), Some(loaded), now);
        let (last, parents) = keys.split_last_mut()?;
        for (depth, key) in parents.iter_mut().enumerate() {
            (old, new) = match (old, new) {
                (Some(Data::List(old)), Data::List(new)) => {
                    let moves = lists.entry(&kept.keys[..depth]).or_insert_with(|| moves(old, new));
                    let from: usize = key.parse().ok()?;
                    let to = (*moves.get(from)?)?;
                    *key = to.to_string();
                    (old.get(from), &new[to])
                }
                _ => (old.and_then(|old| old.get(key)), new.get(key)?),
            };
        }
        // Another variant of an enum may have a field of that name.
        new.get(last).is_none().then_some((keys, kept))
    };
    unknown.iter().filter_map(place).collect()
}

/// Where each item of `old` is in `new`. Items have no identity, so equal ones are paired first;
/// unless the list has shrunk, one that is left is taken for the new item in its old position.
fn moves(old: &[Data], new: &[Data]) -> Vec<Option<usize>> {
    let stays = |at: &usize| old.len() == new.len() && old[*at] == new[*at];
    let mut free = FxHashMap::<&Data, Vec<usize>>::default();
    for at in (0..new.len()).rev().filter(|at| !stays(at)) {
        free.entry(&new[at]).or_default().push(at);
    }
    let equal = |at| Some(at).filter(stays).or_else(|| free.get_mut(&old[at])?.pop());
    let mut moves: Vec<_> = (0..old.len()).map(equal).collect();
    if old.len() <= new.len() {
        let mut left: BTreeSet<usize> = free.into_values().flatten().collect();
        let mut next = 0;
        for to in &mut moves {
            *to = to.or_else(|| left.take(&next));
            next = to.map_or(next, |to| to + 1);
        }
    }
    moves
}
