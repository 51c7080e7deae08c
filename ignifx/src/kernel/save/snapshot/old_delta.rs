//! Bytes as their difference from other bytes, in the form that `docs/save-files.md` gives.
//!
//! General compression does not help: the pure-Rust compressors have a 64 KiB window, which is less
//! than one frame of a game.

use rustc_hash::FxHashMap;

use super::delta::{read_number, write_number};

/// The shortest run that is looked for anywhere in the old bytes.
const BLOCK: usize = 32;
/// The shortest run that is copied if it continues from the previous one.
const SHORTEST_RUN: usize = 8;

/// Literal bytes, followed by a run that is copied from the old bytes.
struct Step<'d> {
    literal: &'d [u8],
    start: usize,
    length: usize,
}

impl<'d> Step<'d> {
    fn write(&self, out: &mut Vec<u8>) {
        write_number(self.literal.len(), out);
        out.extend_from_slice(self.literal);
        write_number(self.start, out);
        write_number(self.length, out);
    }

    fn read(bytes: &mut &'d [u8]) -> Option<Self> {
        let count = read_number(bytes)?;
        let literal = bytes.split_off(..count)?;
        Some(Self { literal, start: read_number(bytes)?, length: read_number(bytes)? })
    }
}

/// The delta that makes `new` of `old`.
pub(super) fn between(old: &[u8], new: &[u8]) -> Vec<u8> {
    let blocks: FxHashMap<&[u8], usize> =
        old.chunks_exact(BLOCK).zip((0..).step_by(BLOCK)).collect();
    let (mut out, mut budget) = (Vec::new(), old.len());
    // How far `new` has been written and searched, and where the last run ended in `old`.
    let (mut written, mut at, mut run_end) = (0, 0, 0);
    while budget > 0 && at < new.len() {
        let fits = |&start: &usize| {
            old.get(start..start + SHORTEST_RUN).is_some_and(|it| new[at..].starts_with(it))
        };
        let aligned = Some(run_end + at - written).filter(fits);
        let Some(mut start) = aligned.or_else(|| blocks.get(new.get(at..at + BLOCK)?).copied())
        else {
            at += 1;
            continue;
        };
        while at > written && start > 0 && old[start - 1] == new[at - 1] {
            (start, at) = (start - 1, at - 1);
        }
        let length = common_prefix(&old[start..], &new[at..]).min(budget);
        Step { literal: &new[written..at], start, length }.write(&mut out);
        (at, written) = (at + length, at + length);
        (run_end, budget) = (start + length, budget - length);
    }
    if written < new.len() {
        Step { literal: &new[written..], start: 0, length: 0 }.write(&mut out);
    }
    out
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK));
    let whole = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// The length of what `delta` makes of `old` bytes; `None` if it is no delta for that many.
///
/// Its runs may copy at most `old` bytes in all. So a forged chain of deltas cannot expand beyond
/// the size of its file.
pub(super) fn length_after(old: usize, mut delta: &[u8]) -> Option<usize> {
    let (mut made, mut budget) = (0, old);
    while !delta.is_empty() {
        let Step { literal, start, length } = Step::read(&mut delta)?;
        budget = budget.checked_sub(length).filter(|_| start <= old - length)?;
        made += literal.len() + length;
    }
    Some(made)
}

/// `delta` must have passed [`length_after`].
pub(super) fn apply(old: &[u8], mut delta: &[u8]) -> Vec<u8> {
    let mut new = Vec::with_capacity(old.len());
    while let Some(Step { literal, start, length }) = Step::read(&mut delta) {
        new.extend_from_slice(literal);
        new.extend_from_slice(&old[start..start + length]);
    }
    new
}
