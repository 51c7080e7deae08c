//! Writes back the values from the file that no field could hold.

use ignifx_format::Data;
use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::moves;
use super::writer::SceneWriter;
use crate::scene::plan::{Preserved, Reason};
use crate::scene::state::Origin;

/// A component's fields as a file has them.
pub(super) struct Fields {
    pub values: Data,
    /// The keys of each reference that is set, and is written as `null` all the same.
    pub unwritten: FxHashSet<Vec<String>>,
}

impl SceneWriter<'_> {
    /// The fields of the plan's component at `index`, as loaded and as they are now, each with its
    /// preserved values merged in.
    pub fn with_preserved(
        &self,
        loaded: Data,
        now: Fields,
        origin: Origin<'_>,
        index: usize,
    ) -> [Data; 2] {
        let Fields { values: mut now, unwritten } = now;
        let extras = origin.build.plan.extras.get(&(index as u32));
        let preserved = Vec::from_iter(extras.iter().flat_map(|extras| &extras.preserved));
        if preserved.is_empty() {
            return [loaded, now];
        }
        let mut whole = loaded.clone();
        for (fields, unwritten) in [(&mut whole, FxHashSet::default()), (&mut now, unwritten)] {
            let mut restorer = Restorer { writer: self, origin, unwritten, keys: Vec::new() };
            restorer.restore(fields, Some(&loaded), &preserved);
        }
        [whole, now]
    }
}

struct Restorer<'r, 'w> {
    writer: &'r SceneWriter<'w>,
    origin: Origin<'r>,
    unwritten: FxHashSet<Vec<String>>,
    /// The keys of the value being visited, as they are now.
    keys: Vec<String>,
}

impl Restorer<'_, '_> {
    /// Merges into `now` the preserved values that were at or within `loaded`. One within a list
    /// follows its item, and is dropped with it.
    fn restore(&mut self, now: &mut Data, loaded: Option<&Data>, preserved: &[&Preserved]) {
        let depth = self.keys.len();
        let (mut parts, mut places) = (Vec::<(&str, Vec<&Preserved>)>::new(), FxHashMap::default());
        for &item in preserved {
            match (item.keys.get(depth), item.reason, &mut *now) {
                (Some(key), ..) => {
                    let place = *places.entry(key).or_insert_with(|| {
                        parts.push((key, Vec::new()));
                        parts.len() - 1
                    });
                    parts[place].1.push(item);
                }
                (None, Reason::Unresolved, Data::Null) if !self.unwritten.contains(&self.keys) => {
                    *now = self.value(item);
                }
                (None, Reason::LeftOut, Data::List(items))
                    if let Data::List(more) = self.value(item) =>
                {
                    items.extend(more);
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
                    let is_the_key = |it: &&&Preserved| {
                        it.reason == Reason::UnknownKey && it.keys.len() == depth + 1
                    };
                    if let Some(&at) = places.get(key) {
                        self.enter(key.to_owned(), &mut new[at].1, old.get(key).copied(), &within);
                    } else if let Some(preserved) = within.iter().find(is_the_key) {
                        new.push((key.to_owned().into(), self.value(preserved)));
                    }
                }
            }
            _ => {}
        }
    }

    fn enter(&mut self, key: String, now: &mut Data, loaded: Option<&Data>, within: &[&Preserved]) {
        self.keys.push(key);
        self.restore(now, loaded, within);
        self.keys.pop();
    }

    fn value(&self, preserved: &Preserved) -> Data {
        self.writer.relink(preserved.value.clone(), self.origin, preserved.scope)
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
