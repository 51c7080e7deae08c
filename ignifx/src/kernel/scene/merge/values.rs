//! The three-way merge of one value.

use std::collections::BTreeSet;

use crate::schema::Value;

/// What a merge did with the parts of a value that the file has changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// One of them has the file's new value.
    pub is_updated: bool,
    /// The game had changed one of them too, and its value stays.
    pub is_kept: bool,
}

impl Outcome {
    /// For a value that has no parts. `same` says whether the game has left `old` alone.
    pub fn by<T: PartialEq>(old: &T, new: &T, live: &T, same: impl Fn(&T, &T) -> bool) -> Self {
        if old == new || live == new {
            return Self::default();
        }
        let is_updated = same(old, live);
        Self { is_updated, is_kept: !is_updated }
    }

    pub fn of<T: PartialEq>(old: &T, new: &T, live: &T) -> Self {
        Self::by(old, new, live, T::eq)
    }
}

/// As `==`, but a default that has a NaN in it equals itself.
pub(super) fn same(a: &Value, b: &Value) -> bool {
    let has_nan = |it: &Value| it.ne(it);
    a == b || has_nan(a) && format!("{a:?}") == format!("{b:?}")
}

/// Records merge by field, maps by key, and a variant that all three have by its contents. A list
/// is one value: its items have no identity, so a merge by position would double or lose some
/// when either side reorders them.
pub(super) fn merge(old: &Value, new: &Value, live: &mut Value, outcome: &mut Outcome) {
    if same(old, new) || same(live, new) {
        return;
    }
    match (old, new, live) {
        (old, new, live) if same(old, live) => {
            live.clone_from(new);
            outcome.is_updated = true;
        }
        (Value::Record(old), Value::Record(new), Value::Record(live))
            if [old, new]
                .iter()
                .all(|it| it.iter().map(|it| &it.0).eq(live.iter().map(|it| &it.0))) =>
        {
            for (((_, old), (_, new)), (_, live)) in old.iter().zip(new).zip(live) {
                merge(old, new, live, outcome);
            }
        }
        (Value::Variant(was, old), Value::Variant(is, new), Value::Variant(now, live))
            if was == is && is == now =>
        {
            merge(old, new, live, outcome);
        }
        (Value::Map(old), Value::Map(new), Value::Map(live)) => {
            for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
                let (old, new) = (old.get(key), new.get(key));
                if let (Some(old), Some(new), Some(live)) = (old, new, live.get_mut(key)) {
                    merge(old, new, live, outcome);
                    continue;
                }
                let entry = Outcome::of(&old, &new, &live.get(key));
                match new {
                    _ if !entry.is_updated => {}
                    Some(new) => _ = live.insert(key.clone(), new.clone()),
                    None => _ = live.remove(key),
                }
                outcome.is_updated |= entry.is_updated;
                outcome.is_kept |= entry.is_kept;
            }
        }
        _ => outcome.is_kept = true,
    }
}
