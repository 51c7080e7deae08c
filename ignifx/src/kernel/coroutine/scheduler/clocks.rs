//! Each coroutine's own clock, which stops while it is frozen, and the alarms set on it.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::Scheduler;
use super::table::{Flags, VACANT};
use crate::capture::Copier;
use crate::kernel::save::sharing::{Plain, Values};
use crate::{Capture, CoroutineHandle, Result, Time, World};

/// Whether a wait follows the time scale.
#[derive(Capture, Clone, Copy, Debug)]
pub enum ClockKind {
    #[capture(rename = "scaled")]
    Scaled,
    #[capture(rename = "real")]
    Real,
}

pub(super) const CLOCK_KINDS: [ClockKind; 2] = [ClockKind::Scaled, ClockKind::Real];

/// The clocks that coroutines' own clocks follow.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    Scaled,
    /// Unscaled time without the frames in which the app was paused.
    RealUnpaused,
    Real,
}

impl Base {
    fn of(clock: ClockKind, flags: Flags) -> Self {
        match clock {
            ClockKind::Scaled => Self::Scaled,
            ClockKind::Real if flags.contains(Flags::WHEN_PAUSED) => Self::Real,
            ClockKind::Real => Self::RealUnpaused,
        }
    }
}

/// The reading of an alarm that is not set.
pub(super) const NEVER: f64 = f64::INFINITY;

/// Packed, since a snapshot copies one for every sleeping coroutine.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, packed(4))]
struct Alarm {
    due: f64,
    entry: u32,
}

impl Eq for Alarm {}

/// The soonest is the greatest, and so on top of the heap.
impl Ord for Alarm {
    fn cmp(&self, other: &Self) -> Ordering {
        f64::total_cmp(&{ other.due }, &{ self.due })
    }
}

impl PartialOrd for Alarm {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A clock reading for each entry, kept apart from the table since most are never set. It takes no
/// room, in the world or in a snapshot, until one is.
#[derive(Clone)]
struct Readings {
    values: Vec<f64>,
    unset: f64,
}

impl Readings {
    const fn all(unset: f64) -> Self {
        Self { values: Vec::new(), unset }
    }

    #[inline]
    fn get(&self, index: usize) -> f64 {
        self.values.get(index).copied().unwrap_or(self.unset)
    }

    #[inline]
    fn set(&mut self, index: usize, reading: f64) {
        if let Some(value) = self.values.get_mut(index) {
            *value = reading;
        } else if reading.to_bits() != self.unset.to_bits() {
            self.values.resize(index, self.unset);
            self.values.push(reading);
        }
    }
}

#[derive(Clone)]
pub(super) struct Clocks {
    /// Unscaled time spent paused.
    pub(super) paused_for: f64,
    /// By [`ClockKind`]: a coroutine's reading less that of its base; while it is frozen, just its
    /// reading.
    offsets: [Readings; 2],
    /// By [`ClockKind`]: the base's reading that its alarm is set for. Others in the heap are
    /// stale.
    due: [Readings; 2],
    /// By [`Base`].
    alarms: [BinaryHeap<Alarm>; 3],
}

impl Default for Clocks {
    fn default() -> Self {
        Self {
            paused_for: 0.0,
            offsets: [const { Readings::all(0.0) }; 2],
            due: [const { Readings::all(NEVER) }; 2],
            alarms: Default::default(),
        }
    }
}

impl Clocks {
    /// Forgets what an entry's last coroutine left.
    #[inline]
    pub(super) fn reset(&mut self, index: usize) {
        self.offsets.iter_mut().for_each(|offsets| offsets.set(index, 0.0));
        self.due.iter_mut().for_each(|due| due.set(index, NEVER));
    }

    pub(super) fn share(&mut self, copier: &mut Copier) -> Result {
        for readings in self.offsets.iter_mut().chain(&mut self.due) {
            copier.list::<Values<_>>(&mut readings.values)?;
        }
        for heap in &mut self.alarms {
            *heap = copier.items::<Plain<_>>(heap.iter())?.into();
        }
        Ok(())
    }

    /// Whether a save would have the same of both.
    pub(super) fn saves_as(&self, other: &Self) -> bool {
        let mut pairs =
            self.offsets.iter().zip(&other.offsets).chain(self.due.iter().zip(&other.due));
        self.paused_for == other.paused_for && pairs.all(|(a, b)| a.values.matches_copy(&b.values))
    }

    pub(super) fn offset(&self, handle: CoroutineHandle, clock: ClockKind) -> f64 {
        self.offsets[clock as usize].get(handle.index as usize)
    }

    pub(super) fn set_offsets(&mut self, handle: CoroutineHandle, readings: [f64; 2]) {
        for (offsets, reading) in self.offsets.iter_mut().zip(readings) {
            offsets.set(handle.index as usize, reading);
        }
    }

    pub(super) fn alarm(&self, handle: CoroutineHandle, clock: ClockKind) -> Option<f64> {
        Some(self.due[clock as usize].get(handle.index as usize)).filter(|&due| due != NEVER)
    }

    fn read(&self, base: Base, time: &Time) -> f64 {
        match base {
            Base::Scaled => time.time(),
            Base::RealUnpaused => time.unscaled_time() - self.paused_for,
            Base::Real => time.unscaled_time(),
        }
    }
}

impl World {
    /// The clock of the running coroutine. Outside one, that of a coroutine started now.
    pub(in crate::kernel::coroutine) fn coroutine_clock(&self, clock: ClockKind) -> f64 {
        let scheduler = &self.coroutines;
        let Some(index) = scheduler.find(scheduler.current) else {
            return scheduler.clocks.read(Base::of(clock, Flags::empty()), self.time());
        };
        let entry = &scheduler.entries[index];
        let offset = scheduler.clocks.offsets[clock as usize].get(index);
        if entry.flags.contains(Flags::FROZEN) {
            return offset;
        }
        offset + scheduler.clocks.read(Base::of(clock, entry.flags), self.time())
    }
}

impl Scheduler {
    /// Freezes or unfreezes a coroutine and its clock.
    pub(super) fn set_frozen(&mut self, handle: CoroutineHandle, frozen: bool, time: &Time) {
        let Some(index) = self.find(handle) else { return };
        let entry = &mut self.entries[index];
        let flags = entry.flags;
        if flags.contains(Flags::FROZEN) == frozen {
            return;
        }
        entry.flags = (flags ^ Flags::FROZEN) - Flags::MISSED_FIXED_STEP;
        for clock in CLOCK_KINDS {
            let now = self.clocks.read(Base::of(clock, flags), time);
            let offsets = &mut self.clocks.offsets[clock as usize];
            offsets.set(index, offsets.get(index) + if frozen { now } else { -now });
            self.clocks.due[clock as usize].set(index, NEVER);
        }
        self.write_label(index);
        self.blocked.remove(handle);
        self.must_end_run = true;
        if !frozen {
            // Its wait will say again what it needs.
            self.queue_for_update(handle);
            if flags.contains(Flags::MISSED_FIXED_STEP) {
                self.queue_for_fixed_step(handle);
            }
        }
    }

    /// Sets alarms for readings of the coroutine's own clock, by [`ClockKind`].
    pub(super) fn set_alarms(&mut self, handle: CoroutineHandle, readings: [f64; 2]) {
        let Some(index) = self.find(handle) else { return };
        let (handle, flags) = (self.handle_at(index as u32), self.entries[index].flags);
        if flags.contains(Flags::FROZEN) {
            return;
        }
        for clock in CLOCK_KINDS.into_iter().filter(|&clock| readings[clock as usize] < NEVER) {
            let offset = self.clocks.offset(handle, clock);
            self.set_alarm(handle, clock, readings[clock as usize] - offset);
        }
    }

    /// Sets an alarm for a reading of the clock that the coroutine's own follows.
    pub(super) fn set_alarm(&mut self, handle: CoroutineHandle, clock: ClockKind, due: f64) {
        let Some(index) = self.find(handle) else { return };
        if self.clocks.due[clock as usize].get(index) != due {
            self.clocks.due[clock as usize].set(index, due);
            let base = Base::of(clock, self.entries[index].flags);
            self.clocks.alarms[base as usize].push(Alarm { due, entry: index as u32 });
            self.sweep(base, clock);
        }
    }

    /// Whether an alarm in the heap is current. One left by the slot's previous coroutine counts
    /// only if the present one has set the same.
    fn is_set(&self, alarm: Alarm, base: Base, clock: ClockKind) -> bool {
        let (index, entry) = (alarm.entry as usize, &self.entries[alarm.entry as usize]);
        entry.serial != VACANT
            && Base::of(clock, entry.flags) == base
            && self.clocks.due[clock as usize].get(index) == alarm.due
    }

    /// Clears out stale alarms once they are the majority, as long timeouts that keep losing would be.
    fn sweep(&mut self, base: Base, clock: ClockKind) {
        if self.clocks.alarms[base as usize].len() > 2 * self.len() + 64 {
            let mut alarms = std::mem::take(&mut self.clocks.alarms[base as usize]).into_vec();
            alarms.retain(|&alarm| self.is_set(alarm, base, clock));
            alarms.sort_unstable_by_key(|alarm| alarm.entry);
            alarms.dedup();
            self.clocks.alarms[base as usize] = alarms.into();
        }
    }

    /// Counts the time spent paused. Called as the clock advances.
    #[inline]
    pub(in crate::kernel) fn advance_clocks(&mut self, time: &Time) {
        if time.is_paused() {
            self.clocks.paused_for += f64::from(time.unscaled_delta_time());
        }
    }

    /// Queues the coroutines whose alarms are due.
    #[inline]
    pub(super) fn queue_due_alarms(&mut self, time: &Time) {
        for (base, clock) in [
            (Base::Scaled, ClockKind::Scaled),
            (Base::RealUnpaused, ClockKind::Real),
            (Base::Real, ClockKind::Real),
        ] {
            let now = self.clocks.read(base, time);
            while self.clocks.alarms[base as usize].peek().is_some_and(|next| next.due <= now) {
                if let Some(alarm) = self.clocks.alarms[base as usize].pop()
                    && self.is_set(alarm, base, clock)
                {
                    self.clocks.due[clock as usize].set(alarm.entry as usize, NEVER);
                    self.queue_for_update(self.handle_at(alarm.entry));
                }
            }
        }
    }
}
