//! Per-frame checks that are small, yet can name the field at which a replay diverges.
//!
//! Until it diverges, a replay has the same fields as the recorded game. So a check stores no
//! names: it lists the fields that changed or were removed by their index in the previous frame,
//! and then the new ones, with 16 bits of each value's hash.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fields::{Field, describe, flatten};
use crate::capture::Data;
use crate::snapshot::{read_number, write_number};

/// How many of the fields that differ a message names.
const MAX_NAMED: usize = 4;

/// How the fields changed from one frame to the next.
#[derive(Default)]
struct Changes {
    /// By position in the earlier frame. `None` if the field is gone.
    changed: BTreeMap<usize, Option<u16>>,
    added: Vec<u16>,
}

/// The fields of the last frame that was checked.
#[derive(Default)]
pub(super) struct FieldHashes {
    fields: Vec<Field>,
    state: Data,
}

impl FieldHashes {
    /// The check for the next frame: its hash, and, if it `has_fields`, what has changed.
    pub(super) fn next_check(&mut self, state: &Data, has_fields: bool) -> Vec<u8> {
        let mut check = state.stable_hash().to_le_bytes().to_vec();
        if has_fields {
            let fields = flatten(state);
            self.changes(&fields).0.write(&mut check);
            self.fields = fields;
        }
        check
    }

    pub(super) fn start_from(&mut self, state: Data) {
        (self.fields, self.state) = (flatten(&state), state);
    }

    /// Compares the next frame with its check, and says what differs.
    pub(super) fn verify(&mut self, state: Data, check: &[u8]) -> Result<(), String> {
        let Some((hash, details)) = check.split_first_chunk() else { return Ok(()) };
        if state.stable_hash() == u64::from_le_bytes(*hash) {
            if !details.is_empty() {
                self.start_from(state);
            }
            return Ok(());
        }
        let Some(recorded) = Changes::read(details) else {
            return Err("the recording has no hashes of fields there, to say which".to_owned());
        };
        let keys = self.differing(&flatten(&state), &recorded);
        let mut lines = Vec::from_iter(keys.iter().take(MAX_NAMED).filter_map(|&key| {
            let gone = || describe(&self.state, key).map(|(name, _)| format!("`{name}` is gone"));
            describe(&state, key).map(|(name, value)| format!("`{name}` is {value}")).or_else(gone)
        }));
        if keys.len() > MAX_NAMED {
            lines.push(format!("{} more fields differ", keys.len() - MAX_NAMED));
        }
        if lines.is_empty() {
            return Err("the recorded game has fields that this one lacks".to_owned());
        }
        Err(format!("here {}", lines.join(", and ")))
    }

    /// Also gives the keys of the fields that were added.
    fn changes(&self, fields: &[Field]) -> (Changes, Vec<u64>) {
        let mut now: FxHashMap<u64, u64> = fields.iter().map(|it| (it.key, it.value)).collect();
        let changed = self.fields.iter().enumerate().filter_map(|(at, old)| {
            let value = now.remove(&old.key);
            (value != Some(old.value)).then_some((at, value.map(|value| value as u16)))
        });
        let changed = changed.collect();
        let added = fields.iter().filter(|it| now.contains_key(&it.key));
        let (added, keys) = added.map(|it| (it.value as u16, it.key)).unzip();
        (Changes { changed, added }, keys)
    }

    fn differing(&self, fields: &[Field], recorded: &Changes) -> Vec<u64> {
        let (own, added) = self.changes(fields);
        let old = self.fields.iter().enumerate();
        let old = old.filter(|(at, _)| own.changed.get(at) != recorded.changed.get(at));
        let differs = |at: &usize| own.added.get(*at) != recorded.added.get(*at);
        // If the counts differ, every field after the first mismatch is shifted, so only that is
        // named.
        let limit = if own.added.len() == recorded.added.len() { usize::MAX } else { 1 };
        let new = (0..added.len()).filter(differs).take(limit).map(|at| added[at]);
        old.map(|(_, field)| field.key).chain(new).collect()
    }
}

impl Changes {
    fn write(&self, out: &mut Vec<u8>) {
        write_number(self.changed.len(), out);
        let mut next = 0;
        for (&at, value) in &self.changed {
            write_number((at - next) << 1 | usize::from(value.is_none()), out);
            out.extend(value.iter().flat_map(|value| value.to_le_bytes()));
            next = at + 1;
        }
        out.extend(self.added.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn read(mut bytes: &[u8]) -> Option<Self> {
        let (mut changes, mut next) = (Self::default(), 0_usize);
        for _ in 0..read_number(&mut bytes)? {
            let entry = read_number(&mut bytes)?;
            let at = next.checked_add(entry >> 1)?;
            let value = match entry & 1 {
                0 => Some(u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?)),
                _ => None,
            };
            changes.changed.insert(at, value);
            next = at.checked_add(1)?;
        }
        changes.added = bytes.as_chunks().0.iter().map(|it| u16::from_le_bytes(*it)).collect();
        Some(changes)
    }
}
