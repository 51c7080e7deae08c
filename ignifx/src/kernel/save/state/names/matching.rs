//! Which types and functions of an old build are which of a new one. It needs no world and no save.

use std::collections::{BTreeMap, BTreeSet};

use ignifx_format::rules::same_name;

use super::manifest::{FunctionEntry, Manifest, TypeEntry};
use crate::capture::{PathMatch, crate_of, find_by_alias, find_by_path};

/// What has become of something that the new build does not have under the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::kernel) enum Fate {
    /// It has moved to another module, or an `alias` or `old_ids` names it.
    Found(String),
    /// It is the only one that is gone like the only one that is new.
    Matched(String),
    /// It is gone, or it is in doubt whether it is one of these.
    Gone(Vec<String>),
}

/// A function's owner and its name.
pub(in crate::kernel) type FunctionName = (Option<String>, String);

/// The fates, by the old names.
#[derive(Debug, Default)]
pub(in crate::kernel) struct Renames {
    pub types: BTreeMap<String, Fate>,
    pub functions: BTreeMap<FunctionName, Fate>,
}

impl Renames {
    pub fn between(old: &Manifest, new: &Manifest) -> Self {
        let mut renames = Self { types: match_types(old, new), ..Self::default() };
        let mut by_owner = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for function in &old.functions {
            let owner = function.owner.as_deref().map(|it| renames.type_name(it).to_owned());
            by_owner.entry(owner).or_default().0.push(function);
        }
        for function in &new.functions {
            by_owner.entry(function.owner.clone()).or_default().1.push(function);
        }
        for (had, has) in by_owner.into_values() {
            let fates = match_functions(&had, &has, old.is_partial).into_iter();
            renames
                .functions
                .extend(fates.map(|(it, fate)| ((it.owner.clone(), it.name.clone()), fate)));
        }
        renames
    }

    /// The name that an old type has now, or its old one.
    pub fn type_name<'a>(&'a self, old: &'a str) -> &'a str {
        match self.types.get(old) {
            Some(Fate::Found(new) | Fate::Matched(new)) => new,
            _ => old,
        }
    }
}

/// Pairs each that is `gone` with one that is `new`, where neither is like any other. `likeness` is
/// 0 for no match. The closest pairs are made first, and then stand in the way of no others.
fn pair<'a, T>(
    mut gone: Vec<&'a T>,
    mut new: Vec<&'a T>,
    name: fn(&T) -> &String,
    likeness: impl Fn(&T, &T) -> u8,
) -> Vec<(&'a T, Fate)> {
    let mut fates = Vec::new();
    for least in [3, 2, 1] {
        let is_like = |old, new| likeness(old, new) >= least;
        let partner = |old: &'a T| {
            let partner = only(new.iter().copied().filter(|it| is_like(old, it)))?;
            only(gone.iter().filter(|it| is_like(it, partner))).map(|_| (old, partner))
        };
        for (old, partner) in Vec::from_iter(gone.iter().copied().filter_map(partner)) {
            gone.retain(|it| !std::ptr::eq(*it, old));
            new.retain(|it| !std::ptr::eq(*it, partner));
            fates.push((old, Fate::Matched(name(partner).clone())));
        }
    }
    let candidates =
        |old| new.iter().filter(|it| likeness(old, it) > 0).map(|it| name(it).clone()).collect();
    fates.extend(gone.into_iter().map(|old| (old, Fate::Gone(candidates(old)))));
    fates
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

fn match_types(old: &Manifest, new: &Manifest) -> BTreeMap<String, Fate> {
    let [had, has] = [old, new].map(|it| BTreeSet::from_iter(it.types.iter().map(|it| &*it.name)));
    let (mut fates, mut gone, mut taken) = (BTreeMap::new(), Vec::new(), had.clone());
    for entry in old.types.iter().filter(|it| !has.contains(&*it.name)) {
        let name = &*entry.name;
        let all = new.types.iter().filter(|it| it.is_resource() == entry.is_resource());
        // A namesake in another module has not moved there, if the old build had it too.
        let has_moved = |found: &&TypeEntry| {
            let fit = |name| PathMatch::of(name, found.path);
            !had.contains(&*found.name) && had.iter().filter_map(|it| fit(it)).min() == fit(name)
        };
        let found = all.clone().find(|it| it.path == name || it.old_ids.contains(&name));
        let found = found
            .or_else(|| find_by_alias(name, all.clone().map(|it| (it, it.path, it.aliases))))
            .or_else(|| find_by_path(name, all.map(|it| (it, it.path))).filter(has_moved));
        match found {
            Some(found) => {
                taken.insert(&found.name);
                fates.insert(entry.name.clone(), Fate::Found(found.name.clone()));
            }
            None => gone.push(entry),
        }
    }
    let added = new.types.iter().filter(|it| !taken.contains(&*it.name)).collect();
    let likeness = |a: &_, b: &_| type_likeness(a, b, old.is_partial);
    let paired = pair(gone, added, |it| &it.name, likeness);
    fates.extend(paired.into_iter().map(|(entry, fate)| (entry.name.clone(), fate)));
    fates
}

/// A type with neither fields nor code is like no other, since nothing could tell.
fn type_likeness(old: &TypeEntry, new: &TypeEntry, is_partial: bool) -> u8 {
    let is_same_role = match is_partial {
        true => old.is_resource() == new.is_resource() && !new.has_id(),
        false => old.role == new.role,
    };
    if old.has_id() || !is_same_role || crate_of(&old.name) != crate_of(new.path) {
        return 0;
    }
    let is_shared = |field: &&String| new.fields.iter().any(|it| same_name(it, field));
    let shared = old.fields.iter().filter(is_shared).count();
    let all = (old.fields.len() + new.fields.len()).saturating_sub(shared);
    match (shared > 0 && shared == all, !old.code.is_empty() && old.code == new.code) {
        (true, true) => 3,
        (true, false) | (false, true) => 2,
        (false, false) => u8::from(!is_partial && shared * 2 > all),
    }
}

/// For the methods of one type, or for all the free functions.
fn match_functions<'a>(
    old: &[&'a FunctionEntry],
    new: &[&'a FunctionEntry],
    is_partial: bool,
) -> Vec<(&'a FunctionEntry, Fate)> {
    let [had, has] = [old, new].map(|all| BTreeSet::from_iter(all.iter().map(|it| &*it.name)));
    let (mut fates, mut gone, mut taken) = (Vec::new(), Vec::new(), had.clone());
    for &entry in old.iter().filter(|it| !has.contains(&*it.name)) {
        let all = new.iter().map(|it| (&*it.name, &*it.name, it.aliases));
        let moved = || find_by_path(&entry.name, all.clone().map(|it| (it.0, it.1)));
        match find_by_alias(&entry.name, all.clone())
            .or_else(|| moved().filter(|it| !had.contains(it)))
        {
            Some(found) => {
                taken.insert(found);
                fates.push((entry, Fate::Found(found.to_owned())));
            }
            None => gone.push(entry),
        }
    }
    let added = Vec::from_iter(new.iter().copied().filter(|it| !taken.contains(&*it.name)));
    if !is_partial {
        fates.extend(pair(gone, added, |it| &it.name, function_likeness));
        return fates;
    }
    // Only the load knows what a handler is sent, so it chooses among these.
    fates.extend(gone.iter().map(|&old| {
        let is_alike = |it: &&&FunctionEntry| is_same_sort(old, it);
        let names = Vec::from_iter(added.iter().filter(is_alike).map(|it| it.name.clone()));
        let is_enough = names.len() >= gone.iter().filter(is_alike).count();
        (old, Fate::Gone(if is_enough { names } else { Vec::new() }))
    }));
    fates
}

fn is_same_sort(old: &FunctionEntry, new: &FunctionEntry) -> bool {
    old.sort == new.sort && crate_of(&old.name) == crate_of(&new.name)
}

/// The same parameters alone are no match: one handler may have been deleted and another added.
fn function_likeness(old: &FunctionEntry, new: &FunctionEntry) -> u8 {
    if !is_same_sort(old, new) || old.signature != new.signature {
        return 0;
    }
    let are_uses_known = !old.uses.is_empty() && !new.uses.is_empty();
    match (old.body == new.body, are_uses_known && old.uses == new.uses) {
        (true, true) => 3,
        (true, false) | (false, true) => 2,
        (false, false) => u8::from(!are_uses_known && old.shape == new.shape),
    }
}
