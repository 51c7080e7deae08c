//! Puts back what a component's entry said that its fields cannot hold.

use ignifx_format::Data;
use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::moves;
use super::outline::Outline;
use crate::scene::plan::{Kept, Reason};
use crate::scene::state::Origin;

/// A component's fields as a file has them.
pub(super) struct Fields {
    pub values: Data,
    /// The keys of each reference that is set, and is written as `null` all the same.
    pub unwritten: FxHashSet<Vec<String>>,
}

impl Outline<'_> {
    /// The fields of the component at `index` of the plan, as they were loaded and as they are, each
    /// with all that was kept.
    pub fn with_kept(
        &self,
        loaded: Data,
        now: Fields,
        origin: Origin<'_>,
        index: usize,
    ) -> [Data; 2] {
        let Fields { values: mut now, unwritten } = now;
        let notes = origin.build.plan.notes.get(&(index as u32));
        let kept = Vec::from_iter(notes.iter().flat_map(|notes| &notes.kept));
        if kept.is_empty() {
            return [loaded, now];
        }
        let mut whole = loaded.clone();
        for (fields, unwritten) in [(&mut whole, FxHashSet::default()), (&mut now, unwritten)] {
            let mut restorer = Restorer { outline: self, origin, unwritten, keys: Vec::new() };
            restorer.restore(fields, Some(&loaded), &kept);
        }
        [whole, now]
    }
}

struct Restorer<'r, 'w> {
    outline: &'r Outline<'w>,
    origin: Origin<'r>,
    unwritten: FxHashSet<Vec<String>>,
    /// Where the value at hand is now.
    keys: Vec<String>,
}

impl Restorer<'_, '_> {
    /// `kept` is what lay at `loaded`, or within it. It stays with its item of a list, and goes
    /// when that does.
    fn restore(&mut self, now: &mut Data, loaded: Option<&Data>, kept: &[&Kept]) {
        let depth = self.keys.len();
        let (mut parts, mut places) = (Vec::<(&str, Vec<&Kept>)>::new(), FxHashMap::default());
        for &kept in kept {
            match (kept.keys.get(depth), kept.reason, &mut *now, &kept.value) {
                (Some(key), ..) => {
                    let place = *places.entry(key).or_insert_with(|| {
                        parts.push((key, Vec::new()));
                        parts.len() - 1
                    });
                    parts[place].1.push(kept);
                }
                (None, Reason::Unresolved, Data::Null, _)
                    if !self.unwritten.contains(&self.keys) =>
                {
                    *now = self.value(kept);
                }
                (None, Reason::UnknownLayers, Data::List(known), Data::List(unknown)) => {
                    known.extend(unknown.iter().cloned());
                }
                // The game has set it, or another variant of an enum has a field of that name.
                _ => {}
            }
        }
        match (now, loaded) {
            _ if parts.is_empty() => {}
            (Data::List(new), Some(Data::List(old))) => {
                let moves = moves(old, new);
                for (key, within) in parts {
                    let from = key.parse().unwrap_or(usize::MAX);
                    if let Some(&Some(to)) = moves.get(from) {
                        self.enter(to.to_string(), &mut new[to], old.get(from), &within);
                    }
                }
            }
            (Data::Object(new), _) => {
                let (old, places) = (members_by_key(loaded), places_by_key(new));
                for (key, within) in parts {
                    let is_the_key =
                        |it: &&&Kept| it.reason == Reason::UnknownKey && it.keys.len() == depth + 1;
                    if let Some(&at) = places.get(key) {
                        self.enter(key.to_owned(), &mut new[at].1, old.get(key).copied(), &within);
                    } else if let Some(kept) = within.iter().find(is_the_key) {
                        new.push((key.to_owned().into(), self.value(kept)));
                    }
                }
            }
            _ => {}
        }
    }

    fn enter(&mut self, key: String, now: &mut Data, loaded: Option<&Data>, kept: &[&Kept]) {
        self.keys.push(key);
        self.restore(now, loaded, kept);
        self.keys.pop();
    }

    fn value(&self, kept: &Kept) -> Data {
        self.outline.relink(kept.value.clone(), self.origin, kept.scope)
    }
}

/// The members of `object`, if it is one.
pub(super) fn members_by_key(object: Option<&Data>) -> FxHashMap<&str, &Data> {
    let members = if let Some(Data::Object(members)) = object { &members[..] } else { &[] };
    members.iter().map(|(key, value)| (&**key, value)).collect()
}

pub(super) fn places_by_key(members: &super::Members) -> FxHashMap<String, usize> {
    members.iter().map(|(key, _)| key.to_string()).zip(0..).collect()
}
