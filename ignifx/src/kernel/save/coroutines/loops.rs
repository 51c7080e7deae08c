//! A loop over a constant range or table keeps its position when that constant changes.
//!
//! It is a three-way merge of iterators in their saved form: as the loop began in the old build, as
//! it was saved, and as it would begin now.

use super::alignment::only;
use crate::capture::Data;

pub(super) fn merge(saved: &Data, old: &Data, new: &Data) -> Data {
    merge_in(saved, old, new, false)
}

fn merge_in(saved: &Data, old: &Data, new: &Data, is_reversed: bool) -> Data {
    if old == new {
        return saved.clone();
    }
    if let [Some(saved), Some(new)] = [saved, new].map(Range::read) {
        return saved.within(new, is_reversed);
    }
    if let Some(merged) = merge_enumerated(saved, old, new).filter(|_| !is_reversed) {
        return merged;
    }
    match (saved, old, new) {
        _ if saved == old => new.clone(),
        (Data::Record(fields), ..) => {
            let merged = fields.iter().map(|(key, saved)| {
                let value = match (&**key, saved, old.get(key).zip(new.get(key))) {
                    ("rest", Data::List(rest), Some((Data::List(old), Data::List(new)))) => {
                        Data::List(merge_rest(rest, old, new, is_reversed))
                    }
                    ("skip", ..) | (.., None) => saved.clone(),
                    (key, _, Some((old, new))) => {
                        merge_in(saved, old, new, is_reversed != (key == "reversed"))
                    }
                };
                (key.clone(), value)
            });
            Data::Record(merged.collect())
        }
        (Data::List(saved), Data::List(old), Data::List(new))
            if saved.len() == old.len() && old.len() == new.len() =>
        {
            let parts = saved.iter().zip(old).zip(new);
            Data::List(parts.map(|((it, old), new)| merge_in(it, old, new, is_reversed)).collect())
        }
        // What is left of a count, as of `take`.
        (Data::Int(saved), Data::Int(old), Data::Int(new)) => {
            Data::Int(saved.saturating_add(*new).saturating_sub(*old).max(0))
        }
        _ => saved.clone(),
    }
}

/// For `enumerate` of a table: the index stays that of the item, if others are put before it.
fn merge_enumerated(saved: &Data, old: &Data, new: &Data) -> Option<Data> {
    fn parts(data: &Data) -> Option<(&[Data], &Data)> {
        let (items, index) = match data {
            Data::List(pair) if let [items, index] = &pair[..] => (items, index),
            record => (record.get("items")?, record.get("index")?),
        };
        Some((items.untag("rest")?.items().ok()?, index))
    }
    let ((rest, _), (old, first), (new, _)) = (parts(saved)?, parts(old)?, parts(new)?);
    let rest = (*first == Data::Int(0)).then(|| merge_rest(rest, old, new, false))?;
    let index = Data::Int((new.len() - rest.len()) as i128);
    let items = Data::tagged("rest", Data::List(rest));
    Some(match saved {
        Data::List(_) => Data::List(vec![items, index]),
        _ => Data::Record(vec![("items".into(), items), ("index".into(), index)]),
    })
}

/// A range of integers, half-open whichever sort it is saved as.
#[derive(Clone, Copy)]
struct Range {
    start: i128,
    end: i128,
    is_inclusive: bool,
    /// An inclusive one that has given its last number, which is `start`.
    is_used_up: bool,
}

impl Range {
    fn read(data: &Data) -> Option<Self> {
        let [Data::Int(start), Data::Int(end), flag @ ..] = data.items().ok()? else { return None };
        let (is_inclusive, is_used_up) = (!flag.is_empty(), flag == [Data::Bool(true)]);
        Some(Self {
            start: *start,
            end: end.checked_add(is_inclusive.into())?,
            is_inclusive,
            is_used_up,
        })
    }

    /// What is left of `new`. It goes by the numbers, so that none comes twice.
    fn within(self, new: Self, is_reversed: bool) -> Data {
        let last = i128::from(self.is_used_up);
        let (start, end) = match is_reversed {
            false => (self.start.saturating_add(last).max(new.start), new.end),
            true => (new.start, self.end.saturating_sub(last).min(new.end)),
        };
        let parts = match (new.is_inclusive, start < end) {
            (false, _) => vec![Data::Int(start), Data::Int(end)],
            (true, true) => vec![Data::Int(start), Data::Int(end - 1), Data::Bool(false)],
            (true, false) => {
                let last = Data::Int(if is_reversed { new.start } else { new.end - 1 });
                vec![last.clone(), last, Data::Bool(true)]
            }
        };
        Data::List(parts)
    }
}

/// The items of `new` that are still to come, if `rest` of `old` were. One that both tables have
/// keeps its fate wherever it has moved, so that it comes exactly once.
fn merge_rest(rest: &[Data], old: &[Data], new: &[Data], is_reversed: bool) -> Vec<Data> {
    let in_order = |table: &[Data], at| if is_reversed { table.len() - 1 - at } else { at };
    let (old_items, new_items) = (without_indices(old), without_indices(new));
    let moves =
        Vec::from_iter((0..old.len()).map(|at| {
            moved_to(in_order(old, at), &old_items, &new_items).map(|to| in_order(new, to))
        }));
    let done = position(old.len().saturating_sub(rest.len()), &moves);
    let is_ahead = |at: usize| match moves.iter().position(|&to| to == Some(at)) {
        Some(from) => rest.contains(&old[in_order(old, from)]),
        None => at >= done,
    };
    (0..new.len()).filter(|&at| is_ahead(in_order(new, at))).map(|at| new[at].clone()).collect()
}

/// Where an old item is in the new table, if each has it once. A row whose numbers have been tuned
/// is known by its first text.
fn moved_to(at: usize, old: &[&Data], new: &[&Data]) -> Option<usize> {
    let by = |key: fn(&Data) -> Option<&Data>| {
        let wanted = Some(key(old[at])?);
        only(old.iter().filter(|it| key(it) == wanted))?;
        only((0..new.len()).filter(|&it| key(new[it]) == wanted))
    };
    by(|item| Some(item)).or_else(|| by(first_text))
}

fn first_text(item: &Data) -> Option<&Data> {
    match item {
        Data::Text(_) => Some(item),
        Data::List(parts) => parts.iter().find_map(first_text),
        Data::Record(fields) => fields.iter().find_map(|(_, it)| first_text(it)),
        _ => None,
    }
}

/// The items as they were before an `enumerate`, whose numbers shift when one is inserted.
fn without_indices(items: &[Data]) -> Vec<&Data> {
    let inner = items.iter().zip(0..).map(|(item, at)| match item.items() {
        Ok([Data::Int(index), inner]) if *index == at => Some(inner),
        _ => None,
    });
    inner.collect::<Option<_>>().unwrap_or_else(|| items.iter().collect())
}

/// How many items of the new table are behind a loop that has had `done` of the old. It goes by the
/// nearest item that has been found in the new one, and otherwise by the count.
fn position(done: usize, moves: &[Option<usize>]) -> usize {
    let behind = (0..done).rev().find_map(|at| Some((at, moves[at]?)));
    let ahead = (done..moves.len()).find_map(|at| Some((at, moves[at]?)));
    match (behind, ahead) {
        (Some((at, to)), _) if at + 1 == done => to + 1,
        (behind, Some((at, to))) => {
            to.saturating_sub(at - done).max(behind.map_or(0, |it| it.1 + 1))
        }
        (Some((at, to)), None) => to + done - at,
        (None, None) => done,
    }
}
