//! The kept fields of one component or resource, at any depth, and where each belongs.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::KeptValue;
use super::references::{content_hash, reference_in};
use crate::Capture;
use crate::capture::{Data, FieldLog, Leftover, Loader, Origin, address};

/// Those of one value in the running game.
#[derive(Default)]
pub(in crate::kernel) struct Leftovers {
    values: Vec<KeptValue>,
    /// The fields beside them that took their defaults, each with a hash of that. Only one that is
    /// still so may take a kept value.
    unset: Vec<(&'static str, u64)>,
    within: Vec<(Step, Leftovers)>,
}

enum Step {
    /// A field, a variant or a map's key.
    Key(Data),
    /// Positions shift as the game goes on, so an item is the `nth` of `count` with its contents.
    Item { hash: u64, nth: usize, count: usize },
}

/// Those of one value in a save, where a position is as good as a key.
#[derive(Capture, Default)]
pub(super) struct SavedLeftovers {
    values: Vec<KeptValue>,
    unset: Vec<String>,
    within: BTreeMap<Data, SavedLeftovers>,
}

fn children(data: &Data) -> BTreeMap<Data, &Data> {
    match data {
        Data::List(items) => (0..).map(Data::Int).zip(items).collect(),
        Data::Record(all) => all.iter().map(|it| (Data::Text(it.0.clone()), &it.1)).collect(),
        Data::Map(all) => all.iter().map(|it| (it.0.clone(), &it.1)).collect(),
        _ => BTreeMap::new(),
    }
}

fn children_mut(data: &mut Data) -> Vec<(Data, &mut Data)> {
    match data {
        Data::List(items) => (0..).map(Data::Int).zip(items).collect(),
        Data::Record(all) => {
            all.iter_mut().map(|it| (Data::Text(it.0.clone()), &mut it.1)).collect()
        }
        Data::Map(all) => all.iter_mut().map(|it| (it.0.clone(), &mut it.1)).collect(),
        _ => Vec::new(),
    }
}

/// The positions of a list's items, by their contents.
fn by_content(items: &[Data]) -> BTreeMap<u64, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    items
        .iter()
        .enumerate()
        .for_each(|(at, it)| groups.entry(content_hash(it)).or_default().push(at));
    groups
}

/// Follows the data that was read, and the data of the value that it gave, side by side.
struct Search<'a, 'w> {
    leftovers: FxHashMap<usize, &'a Leftover>,
    renamed: FxHashMap<usize, &'static str>,
    unset: FxHashMap<usize, Vec<&'static str>>,
    loader: &'a mut Loader<'w>,
}

impl Search<'_, '_> {
    fn value(&mut self, read: &Data, now: &Data) -> Option<Leftovers> {
        if self.leftovers.is_empty() {
            return None;
        }
        let mut found = Leftovers::default();
        match (read, now) {
            (Data::List(read), Data::List(now)) if read.len() == now.len() => {
                self.items(read, now, &mut found);
            }
            (Data::Record(_) | Data::Map(_), Data::Record(_) | Data::Map(_)) => {
                self.entries(read, now, &mut found);
            }
            _ => {}
        }
        Some(found).filter(|it| !it.values.is_empty() || !it.within.is_empty())
    }

    fn items(&mut self, read: &[Data], now: &[Data], found: &mut Leftovers) {
        for (hash, positions) in by_content(now) {
            for (nth, &at) in positions.iter().enumerate() {
                if self.agree(&read[at], &now[at]) {
                    let step = Step::Item { hash, nth, count: positions.len() };
                    found.within.extend(self.value(&read[at], &now[at]).map(|it| (step, it)));
                }
            }
        }
    }

    /// Whether `now` can be what `read` gave. A set may have put another item in its position.
    fn agree(&self, read: &Data, now: &Data) -> bool {
        match (read, now) {
            _ if self.leftovers.contains_key(&address(read)) || reference_in(read).is_some() => {
                true
            }
            (Data::Record(fields), _) => fields.iter().all(|(key, read)| {
                let key = self.renamed.get(&address(read)).copied().unwrap_or(key);
                now.get(key).is_none_or(|now| self.agree(read, now))
            }),
            (Data::List(read), Data::List(now)) => {
                read.iter().zip(now).all(|(read, now)| self.agree(read, now))
            }
            (Data::Int(_), Data::Int(_))
            | (Data::Text(_), Data::Text(_))
            | (Data::Bool(_), Data::Bool(_)) => read == now,
            _ => true,
        }
    }

    fn entries(&mut self, read: &Data, now: &Data, found: &mut Leftovers) {
        // A key is there twice if a kept value has met a field of its name.
        let mut taken = Vec::new();
        match read {
            Data::Record(fields) => {
                for (key, value) in fields {
                    if let Some(leftover) = self.leftovers.remove(&address(value)) {
                        leftover.report(true, self.loader);
                        found.values.push(KeptValue::new(key, value.clone(), leftover.layers));
                    } else {
                        let renamed = self.renamed.get(&address(value)).map(|&it| it.into());
                        taken.push((Data::Text(renamed.unwrap_or_else(|| key.clone())), value));
                    }
                }
            }
            _ => taken.extend(children(read)),
        }
        let unset = self.unset.remove(&address(read)).unwrap_or_default().into_iter();
        found.unset.extend(unset.filter_map(|key| Some((key, content_hash(now.get(key)?)))));
        if self.leftovers.is_empty() {
            return;
        }
        let (now, is_single) = (children(now), taken.len() == 1 && found.values.is_empty());
        for (key, read) in taken {
            // An enum's variant may have been found by an alias.
            let only = || now.first_key_value().filter(|_| is_single && now.len() == 1);
            let Some((key, now)) = now.get_key_value(&key).or_else(only) else { continue };
            // A key with a signal or a made asset in it is another in the next file.
            if content_hash(key) == key.stable_hash() && reference_in(key).is_none() {
                found.within.extend(self.value(read, now).map(|it| (Step::Key(key.clone()), it)));
            }
        }
    }
}

impl Leftovers {
    /// Those that `log` lists in `read`, whose value saves as `now`. It reports each.
    pub(super) fn find(
        log: &FieldLog,
        read: &Data,
        now: &Data,
        loader: &mut Loader,
    ) -> Option<Self> {
        let mut unset = FxHashMap::<_, Vec<_>>::default();
        log.unset.iter().for_each(|&(record, key)| unset.entry(record).or_default().push(key));
        let leftovers = log.leftovers.iter().map(|it| (it.address, it)).collect();
        let renamed = log.renamed.iter().copied().collect();
        let mut search = Search { leftovers, renamed, unset, loader };
        let found = search.value(read, now);
        let lost = log.leftovers.iter().filter(|it| search.leftovers.contains_key(&it.address));
        lost.for_each(|it| it.report(false, search.loader));
        found
    }

    pub(super) fn for_each_value(&mut self, visit: &mut dyn FnMut(&mut Data)) {
        self.values.iter_mut().for_each(|it| visit(&mut it.value));
        self.within.iter_mut().for_each(|it| it.1.for_each_value(visit));
    }

    /// Those that still have a place in a value which saves as `now`.
    pub(super) fn save(
        &self,
        now: &Data,
        write: &mut dyn FnMut(&KeptValue) -> KeptValue,
    ) -> Option<SavedLeftovers> {
        let mut saved = SavedLeftovers::default();
        if let Data::Record(_) = now {
            let is_unset = |it: &&(&str, u64)| now.get(it.0).map(content_hash) == Some(it.1);
            saved.unset.extend(self.unset.iter().filter(is_unset).map(|it| it.0.to_owned()));
            let is_superseded =
                |name| now.get(name).is_some() && saved.unset.iter().all(|it| it != name);
            saved
                .values
                .extend(self.values.iter().filter(|it| !is_superseded(&it.name)).map(&mut *write));
        }
        if !self.within.is_empty() {
            let groups =
                if let Data::List(items) = now { by_content(items) } else { BTreeMap::new() };
            let children = children(now);
            saved.within.extend(self.within.iter().filter_map(|(step, inner)| {
                let key = match step {
                    Step::Key(_) if matches!(now, Data::List(_)) => return None,
                    Step::Key(key) => key.clone(),
                    Step::Item { hash, nth, count } => {
                        Data::Int(groups.get(hash).filter(|it| it.len() == *count)?[*nth] as i128)
                    }
                };
                inner.save(children.get(&key)?, write).map(|it| (key, it))
            }));
        }
        Some(saved).filter(|it| !it.values.is_empty() || !it.within.is_empty())
    }
}

impl SavedLeftovers {
    /// Puts them among the fields of `data`, where a `migrate` sees them as it does any other.
    pub(super) fn insert(&self, data: &mut Data) {
        for (key, child) in children_mut(data) {
            self.within.get(&key).into_iter().for_each(|inner| inner.insert(child));
        }
        let Data::Record(fields) = data else { return };
        for KeptValue { name, value, .. } in &self.values {
            if fields.iter().all(|it| it.0 != *name) {
                fields.push((name.clone().into(), value.clone()));
            }
        }
    }

    /// Tells `log` which values of `data` are kept or unset. `before` is `data` before it migrated.
    pub(super) fn mark(
        &self,
        before: &Data,
        data: &mut Data,
        log: &mut FieldLog,
        loader: &mut Loader,
    ) {
        let (old, is_list) = (children(before), matches!(data, Data::List(_)));
        for (key, child) in children_mut(data) {
            // A migration may have moved the items of a list.
            if let Some((inner, &before)) = self.within.get(&key).zip(old.get(&key))
                && (!is_list || before == child)
            {
                inner.mark(before, child, log, loader);
            }
        }
        let mut unset = Vec::from_iter(self.unset.iter().map(String::as_str));
        unset.retain(|key| before.get(key).is_some() && before.get(key) == data.get(key));
        let Data::Record(fields) = data else { return };
        let own = fields.len();
        let namesakes = self.values.iter().filter(|it| unset.contains(&&*it.name));
        fields.extend(namesakes.map(|it| (it.name.clone().into(), it.value.clone())));
        for (at, (key, value)) in fields.iter().enumerate() {
            let kept = self.values.iter().find(|it| it.name == *key);
            let origin = match kept {
                _ if at < own && unset.contains(&&**key) => Origin::Unset,
                Some(kept) if at >= own || !self.unset.contains(&kept.name) => {
                    Origin::Kept(kept.layers(loader))
                }
                _ => continue,
            };
            log.origins.insert(address(value), origin);
        }
    }
}
