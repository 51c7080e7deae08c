//! Showing finished loads to the game.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::AnyAsset;
use super::address::{Address, fold};
use super::kind::Value;
use super::slot::{Key, Status};
use super::table::{Decoded, Parts, Table, Work};
use crate::{Code, Error, Result};

impl Table {
    /// Delivers those of `scope` that are ready, in key order, so that the result does not depend
    /// on which worker finished first.
    pub(super) fn publish_ready(&mut self, scope: &BTreeSet<Key>) {
        let mut dependants = BTreeMap::<Key, Vec<Key>>::new();
        for key in scope {
            self.resolve_part(key);
            let awaited = self.entries.get(key).into_iter().flat_map(|entry| entry.awaited());
            for dependency in awaited.filter_map(AnyAsset::key) {
                dependants.entry(dependency.clone()).or_default().push(key.clone());
            }
        }
        let dependants_of = |key: &Key| dependants.get(key).into_iter().flatten();

        let mut may_fail: Vec<&Key> = scope.iter().rev().collect();
        while let Some(key) = may_fail.pop() {
            if self.publish_failure(key) {
                may_fail.extend(dependants_of(key));
            }
        }

        // Whatever does not wait on unfinished work is ready, so a cycle is delivered as one.
        let mut blocked = BTreeSet::new();
        let mut unfinished: Vec<&Key> =
            scope.iter().filter(|key| self.is_unfinished(key)).collect();
        while let Some(key) = unfinished.pop() {
            // A reload blocks nothing, since the old value is still there.
            if blocked.insert(key) && self.entries.get(key).is_some_and(|it| it.slot.is_loading()) {
                unfinished.extend(dependants_of(key));
            }
        }
        let ready = scope.iter().filter(|key| !blocked.contains(key));
        let replaced: Vec<&Key> = ready.filter(|key| self.publish(key)).collect();
        for whole in replaced {
            self.refresh_parts(whole);
        }
    }

    pub(super) fn drop_cancelled(&mut self, among: &[Key]) {
        let cancelled = |key: &&Key| self.entries.get(key).is_some_and(|it| it.slot.is_cancelled());
        for key in BTreeSet::from_iter(among.iter().filter(cancelled)) {
            self.retire(key, Status::Failed(key.cancellation()));
        }
    }

    fn is_unfinished(&self, key: &Key) -> bool {
        self.entries.get(key).is_some_and(|entry| entry.work != Work::Idle || entry.whole.is_some())
    }

    /// Gives a part its value, once the file it comes from has been decoded.
    fn resolve_part(&mut self, key: &Key) {
        let whole = self.entries.get(key).and_then(|entry| entry.whole.as_ref()?.key());
        let Some(whole) = whole.and_then(|whole| self.entries.get(whole)) else { return };
        let part = match &whole.decoded {
            _ if !whole.slot.is_loading() => find_part(&whole.parts, key),
            Some(decoded) => find_part(&decoded.parts, key),
            None => return,
        };
        let Some(entry) = self.entries.get_mut(key) else { return };
        let dependencies = Vec::from_iter(entry.whole.take());
        match part {
            Ok(value) => entry.decoded = Some(Decoded { dependencies, ..Decoded::bare(value) }),
            Err(error) => entry.error = Some(error),
        }
    }

    /// Returns whether the asset has failed for good.
    fn publish_failure(&mut self, key: &Key) -> bool {
        let Some(entry) = self.entries.get_mut(key).filter(|it| it.work == Work::Idle) else {
            return false;
        };
        let failed_dependency = entry.required().find_map(AnyAsset::error);
        if failed_dependency.is_some() {
            self.outbox.discard(key, entry.decoded.take());
        }
        let inherited = || failed_dependency.map(|cause| key.failure(cause));
        let Some(error) = entry.error.take().or_else(inherited) else { return false };
        if !entry.slot.is_loading() {
            self.outbox.errors.push(error.at("the last good version stays"));
            return false;
        }
        if entry.log_failure {
            self.outbox.warnings.push(error.clone());
        }
        self.totals.count(&entry.slot, false);
        self.retire(key, Status::Failed(error));
        true
    }

    /// Returns whether this replaced an earlier value.
    fn publish(&mut self, key: &Key) -> bool {
        self.pending.remove(key);
        self.mark_changed(key);
        let Some(entry) = self.entries.get_mut(key) else { return false };
        let Some(mut decoded) = entry.decoded.take() else { return false };
        self.outbox.warnings.extend(decoded.take_failed_fields());
        entry.priority = 0;
        let dependencies = decoded.dependencies.iter().chain(&decoded.optional);
        entry.dependencies = dependencies.filter_map(AnyAsset::key).cloned().collect();
        let old_files = mem::replace(&mut entry.other_files, decoded.other_files.clone());
        let old_parts = mem::replace(&mut entry.parts, decoded.parts);
        let slot = entry.slot.clone();
        self.list_reader(key, &old_files, false);
        self.list_reader(key, &decoded.other_files, true);
        let Some(old) = slot.publish(decoded.value) else {
            self.totals.count(&slot, true);
            return false;
        };
        self.outbox.unload(key, Some(old), old_parts);
        self.outbox.replaced.push(AnyAsset::counted(&slot));
        true
    }

    fn refresh_parts(&mut self, whole: &Key) {
        let Some(file) = self.entries.get(whole) else { return };
        let prefix = format!("{}#", whole.address.as_str());
        let from = self.entries.range(Key { address: Address::verbatim(&prefix), ..*whole }..);
        let parts = from.take_while(|(key, _)| key.address.as_str().starts_with(&prefix));
        let parts = parts.filter(|(_, entry)| entry.dependencies.contains(whole));
        for (key, entry) in parts {
            match find_part(&file.parts, key) {
                Ok(value) => {
                    self.outbox.unload(key, entry.slot.publish(value), Parts::new());
                    self.outbox.replaced.push(AnyAsset::counted(&entry.slot));
                }
                Err(error) => self.outbox.errors.push(error.at("the last good version stays")),
            }
        }
    }
}

impl Decoded {
    /// A warning for each field whose asset has failed. Mending that file then reloads this one.
    fn take_failed_fields(&mut self) -> Vec<Error> {
        let failed = self.named_by_fields.drain(..).filter_map(|(asset, mut problem)| {
            problem.message += &format!(": {}", asset.error()?);
            self.other_files.extend(asset.key().map(|key| fold(key.address.path())));
            Some(Error::new(Code::new(problem.code), problem.located()).caused_by(problem))
        });
        failed.collect()
    }
}

fn find_part(parts: &Parts, key: &Key) -> Result<Value> {
    let name = key.address.fragment().unwrap_or_default();
    let message = match parts.get(name) {
        Some((kind, value)) if kind.type_id == key.kind.type_id => return Ok(value.clone()),
        Some((kind, _)) => format!("the part \"{name}\" is a {}", kind.name),
        None => format!("the file has no part \"{name}\"; it has {:?}", parts.keys()),
    };
    Err(key.failure(Error::new(Code::ASSET_NOT_FOUND, message)))
}
