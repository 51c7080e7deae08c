//! Bytes as their difference from other bytes, in the form that `docs/save-files.md` gives.
//!
//! General compression does not help: its window is 64 KiB, which is less than one frame of a game.
//! Two frames mostly differ in place, so they are compared side by side, a word at a time. A search
//! begins only where differences pile up, as they do after a row has come or gone.

use memchr::arch::all::packedpair::HeuristicFrequencyRank;
use memchr::memmem::FinderBuilder;

use super::MAX_LENGTH;

/// So many equal bytes end a literal.
const SHORTEST_RUN: usize = 3;
/// So many equal bytes show that the two sides are aligned. It is also how far two alignments are
/// compared.
const LONG_RUN: usize = 256;
/// How many bytes may differ before the first search.
const PATIENCE: usize = 32;
/// How many bytes a search looks for.
const NEEDLE: usize = 12;

/// The flags beside a literal's length.
const HAS_SPAN: usize = 1;
const HAS_START: usize = 2;

/// Literal bytes, followed by a run that is copied from the old bytes.
struct Step<'d> {
    literal: &'d [u8],
    start: usize,
    length: usize,
}

/// What a step takes from the one before it, unless it says otherwise.
#[derive(Default)]
struct Context {
    /// Its literal and its run together, which in a table is the size of a row.
    span: usize,
    /// Where its run ended in the old bytes.
    end: usize,
}

impl Context {
    #[inline]
    fn write(&mut self, Step { literal, start, length }: Step, out: &mut Vec<u8>) {
        let span = literal.len() + length;
        let (has_span, has_start) = (span != self.span, start != self.end + literal.len());
        let flags = usize::from(has_span) * HAS_SPAN + usize::from(has_start) * HAS_START;
        write_number(literal.len() << 2 | flags, out);
        match *literal {
            // The usual lengths, without a call to `memcpy`.
            [a] => out.push(a),
            [a, b] => out.extend_from_slice(&[a, b]),
            [a, b, c] => out.extend_from_slice(&[a, b, c]),
            _ => out.extend_from_slice(literal),
        }
        if has_span {
            write_number(span, out);
        }
        if has_start {
            write_number(start, out);
        }
        *self = Self { span, end: start + length };
    }

    #[inline]
    fn read<'d>(&mut self, bytes: &mut &'d [u8]) -> Option<Step<'d>> {
        let head = read_number(bytes)?;
        let literal = bytes.split_off(..head >> 2)?;
        let mut read_or = |flag, usual| if head & flag == 0 { usual } else { read_number(bytes) };
        let span = read_or(HAS_SPAN, Some(self.span))?;
        let start = read_or(HAS_START, self.end.checked_add(literal.len()))?;
        let length = span.checked_sub(literal.len())?;
        *self = Self { span, end: start.checked_add(length)? };
        Some(Step { literal, start, length })
    }
}

/// The delta that makes `new` of `old`. Equal arguments give equal deltas on any machine.
pub(in crate::kernel) fn between(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.add((0, old), new);
    writer.out
}

/// Writes a delta piece by piece. No piece of the old bytes may be used twice.
#[derive(Default)]
pub(super) struct Writer {
    pub out: Vec<u8>,
    context: Context,
}

impl Writer {
    /// Adds so many of the old bytes as they are.
    pub fn copy(&mut self, start: usize, length: usize) {
        self.context.write(Step { literal: &[], start, length }, &mut self.out);
    }

    /// Adds `new`, as its difference from the piece of the old bytes that is at `offset`.
    pub fn add(&mut self, (offset, old): (usize, &[u8]), new: &[u8]) {
        let (Self { out, context }, mut budget) = (self, old.len());
        // How far `new` has been written and compared, and the place in `old` that is beside `at`.
        let (mut written, mut at, mut beside) = (0, 0, 0);
        // How many bytes have differed since the sides were last known to be aligned.
        let (mut differing, mut patience) = (0, PATIENCE);
        // With less left, no run would follow a search, which may have moved `at` back.
        while at < new.len() && budget >= SHORTEST_RUN {
            let (theirs, ours) = (old.get(beside..).unwrap_or_default(), &new[at..]);
            let length = common_prefix(theirs, ours).min(budget);
            if length >= SHORTEST_RUN {
                context.write(
                    Step { literal: &new[written..at], start: offset + beside, length },
                    out,
                );
                (at, beside, budget) = (at + length, beside + length, budget - length);
                written = at;
                if length >= LONG_RUN {
                    (differing, patience) = (0, PATIENCE);
                }
            }
            // Searches get rarer and wider, so that they cost in proportion to what has changed.
            if differing >= patience {
                patience = differing + differing / 2;
                if let Some(found) = realign(old, beside, &new[at..], 512 + 8 * differing) {
                    let pairs = new[written..at].iter().rev().zip(old[..found].iter().rev());
                    let earlier = pairs.take_while(|(a, b)| a == b).count();
                    (at, beside) = (at - earlier, found - earlier);
                    (differing, patience) = (0, PATIENCE);
                    continue;
                }
            }
            let changed = changed_prefix(old.get(beside..).unwrap_or_default(), &new[at..]);
            (at, beside, differing) = (at + changed, beside + changed, differing + changed);
        }
        if written < new.len() {
            context.write(Step { literal: &new[written..], start: 0, length: 0 }, out);
        }
    }
}

/// The same delta, from the form that it has in format version 1; `None` if it is damaged.
pub(super) fn from_version_1(mut delta: &[u8]) -> Option<Vec<u8>> {
    let Writer { mut out, mut context } = Writer::default();
    let number = |bytes: &mut &[u8]| read_number(bytes).filter(|&it| it as u64 <= MAX_LENGTH);
    while !delta.is_empty() {
        let count = number(&mut delta)?;
        let literal = delta.split_off(..count)?;
        let (start, length) = (number(&mut delta)?, number(&mut delta)?);
        context.write(Step { literal, start, length }, &mut out);
    }
    Some(out)
}

#[inline]
fn difference(a: &[u8; 8], b: &[u8; 8]) -> u64 {
    u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)
}

#[inline]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut at = 0;
    for (a, b) in a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0) {
        for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
            match difference(a, b) {
                0 => at += 8,
                bits => return at + bits.trailing_zeros() as usize / 8,
            }
        }
    }
    at + a[at..].iter().zip(&b[at..]).take_while(|(a, b)| a == b).count()
}

/// How many of the next 8 bytes of `new` belong in a literal: at least 1, if it has any.
#[inline]
fn changed_prefix(old: &[u8], new: &[u8]) -> usize {
    match old.first_chunk().zip(new.first_chunk()) {
        Some((a, b)) => 8 - (difference(a, b) | 1).leading_zeros() as usize / 8,
        None if old.is_empty() => new.len().min(8),
        None => new.len().min(1),
    }
}

/// A place in `old`, within `reach` of `beside`, where `new` fits much better than there.
#[cold]
fn realign(old: &[u8], beside: usize, new: &[u8], reach: usize) -> Option<usize> {
    let (needle, sample) = (new.get(..NEEDLE)?, &new[..new.len().min(LONG_RUN)]);
    let misfit = |start: usize| {
        sample.len() - sample.iter().zip(&old[start..]).filter(|(a, b)| a == b).count()
    };
    let beside = beside.min(old.len());
    let (finder, to_beat) = (
        FinderBuilder::new().build_forward_with_ranker(Counts::of(sample), needle),
        misfit(beside),
    );
    let sides = [(beside, beside + reach), (beside.saturating_sub(reach), beside + NEEDLE)];
    let found = sides.into_iter().flat_map(|(from, to)| {
        finder.find_iter(&old[from..to.min(old.len())]).take(4).map(move |at| from + at)
    });
    let (best, start) = found.map(|start| (misfit(start), start)).min_by_key(|it| it.0)?;
    (best * 2 < to_beat).then_some(start)
}

/// How often each byte occurs. The search's own table is for text, and takes 0 for a rare one.
struct Counts([u8; 256]);

impl Counts {
    fn of(sample: &[u8]) -> Self {
        let mut counts = [0; 256];
        sample.iter().take(96).for_each(|&byte| counts[usize::from(byte)] += 1);
        Self(counts)
    }
}

impl HeuristicFrequencyRank for Counts {
    fn rank(&self, byte: u8) -> u8 {
        self.0[usize::from(byte)]
    }
}

/// The length of what `delta` makes of `old` bytes; `None` if it is no delta for that many.
///
/// Its runs may copy at most `old` bytes in all. So a forged chain of deltas cannot expand beyond
/// the size of its file.
pub(in crate::kernel) fn length_after(old: usize, mut delta: &[u8]) -> Option<usize> {
    let (mut context, mut made, mut budget) = (Context::default(), 0, old);
    while !delta.is_empty() {
        let Step { literal, start, length } = context.read(&mut delta)?;
        budget = budget.checked_sub(length).filter(|_| start <= old - length)?;
        made += literal.len() + length;
    }
    Some(made)
}

/// `delta` must have passed [`length_after`].
pub(in crate::kernel) fn apply(old: &[u8], mut delta: &[u8]) -> Vec<u8> {
    let (mut context, mut new) = (Context::default(), Vec::with_capacity(old.len()));
    while let Some(Step { literal, start, length }) = context.read(&mut delta) {
        new.extend_from_slice(literal);
        new.extend_from_slice(&old[start..start + length]);
    }
    new
}

/// As unsigned LEB128.
#[inline]
pub(super) fn write_number(number: usize, out: &mut Vec<u8>) {
    match u8::try_from(number) {
        Ok(byte @ ..0x80) => out.push(byte),
        // A `Vec` takes all that it is given.
        _ => _ = leb128::write::unsigned(out, number as u64),
    }
}

#[inline]
pub(super) fn read_number(bytes: &mut &[u8]) -> Option<usize> {
    leb128::read::unsigned(bytes).ok()?.try_into().ok()
}
