//! Finds the keys that serde drops unseen, in a tagged or untagged enum or beside a `flatten`.
//!
//! `serde_ignored` cannot see those, since serde reads them from a buffer of its own. So each
//! buffered member is a candidate: the file is read again with that value corrupted, and if no new
//! error comes of it, the key is ignored. A large file is cut down to what surrounds each
//! candidate, which keeps the whole linear.

use std::cell::{Cell, RefCell};

use ignifx_format::Node;
use ignifx_format::json::NodeId;
use ignifx_format::rules::is_annotation;
use rustc_hash::FxHashSet;

use super::{FAULTS, Struct};

/// How many values the readings for all candidates may share, and how many each gets at least.
const SHARED_BUDGET: usize = 1 << 20;
const LEAST_BUDGET: usize = 1000;

/// The longest array and the largest object that are read whole.
type Cut = (usize, usize);
const UNCUT: Cut = (usize::MAX, usize::MAX);
/// The later ones are for a type that refuses the first, as a tuple or a wide struct does.
const CUTS: [Cut; 3] = [(1, 16), (32, 64), UNCUT];
/// A file of more values is cut down, or each candidate would cost a reading of them all.
const SMALL_FILE: usize = 64;

/// A member of an object, or an item of an array.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub key: Option<Node<'a>>,
    pub value: Node<'a>,
}

fn parts(node: Node<'_>) -> impl Iterator<Item = Part<'_>> {
    let members = node.members().into_iter().flatten().map(|(key, value)| (Some(key), value));
    let items = node.items().into_iter().flatten().map(|value| (None, value));
    members.chain(items).map(|(key, value)| Part { key, value })
}

/// One reading of a file.
#[derive(Default)]
pub(super) struct Pass<'a> {
    /// The keys that the type has skipped with `IgnoredAny`, which needs no trial.
    pub ignored: RefCell<Vec<(Node<'a>, Struct)>>,
    candidates: RefCell<FxHashSet<NodeId>>,
    values_read: Cell<usize>,
    /// For any but the first.
    trial: Option<Trial<'a>>,
}

struct Trial<'a> {
    /// From the root to the candidate.
    path: Vec<Part<'a>>,
    is_corrupted: bool,
    cut: Cut,
    budget: usize,
}

impl<'a> Pass<'a> {
    /// What this pass reads of `node`, which lies in `depth` others.
    pub fn parts(&self, node: Node<'a>, depth: usize) -> impl Iterator<Item = Part<'a>> {
        let (mut count, mut only, mut budget) = (usize::MAX, None, usize::MAX);
        if let Some(trial) = &self.trial {
            budget = trial.budget;
            let most = if node.items().is_some() { trial.cut.0 } else { trial.cut.1 };
            if trial.cut != UNCUT && parts(node).nth(most).is_some() {
                let is_at = |it: &Part<'_>| it.value.id() == node.id();
                let is_on_path = depth == 0 || trial.path.get(depth - 1).is_some_and(is_at);
                only = trial.path.get(depth).copied().filter(|_| is_on_path);
                count = usize::from(only.is_none());
            }
        }
        only.into_iter().chain(parts(node).take(count)).take_while(move |_| {
            self.values_read.update(|it| it + 1);
            self.values_read.get() <= budget
        })
    }

    /// Notes that serde buffers a member's value, and says whether to corrupt it.
    pub fn note_buffered(&self, value: Node<'_>) -> bool {
        let Some(trial) = &self.trial else {
            self.candidates.borrow_mut().insert(value.id());
            return false;
        };
        trial.is_corrupted && trial.path.last().is_some_and(|it| it.value.id() == value.id())
    }

    /// The keys of those candidates that have no effect. `read` says whether a pass succeeds.
    pub fn probe(&self, root: Node<'a>, read: &dyn Fn(&Pass<'a>) -> bool) -> Vec<Node<'a>> {
        let (candidates, mut found) = (self.candidates.take(), Vec::new());
        if candidates.is_empty() {
            return found;
        }
        let budget = LEAST_BUDGET.max(SHARED_BUDGET / candidates.len());
        let is_small = self.values_read.get() <= SMALL_FILE;
        let cuts = if is_small { &[UNCUT][..] } else { &CUTS };
        let is_ignored = |path: &[Part<'a>]| {
            let faults = |cut, is_corrupted| {
                let trial = Some(Trial { path: path.to_vec(), is_corrupted, cut, budget });
                let (pass, before) = (Pass { trial, ..Pass::default() }, FAULTS.get());
                (read(&pass) && pass.values_read.get() <= budget).then(|| FAULTS.get() - before)
            };
            candidates.contains(&path[path.len() - 1].value.id())
                && (cuts.iter().find_map(|cut| Some((*cut, faults(*cut, false)?))))
                    .is_some_and(|(cut, usual)| faults(cut, true) == Some(usual))
        };
        search(root, &mut Vec::new(), &is_ignored, &mut found);
        found
    }
}

fn search<'a>(
    node: Node<'a>,
    path: &mut Vec<Part<'a>>,
    is_ignored: &dyn Fn(&[Part<'a>]) -> bool,
    found: &mut Vec<Node<'a>>,
) {
    for part in parts(node).filter(|it| !it.key.is_some_and(|key| is_annotation(key.text()))) {
        path.push(part);
        match is_ignored(path) {
            true => found.extend(part.key),
            false => search(part.value, path, is_ignored, found),
        }
        path.pop();
    }
}
