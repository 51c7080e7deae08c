//! Each coroutine's own clock, which stands still when it does, and the alarms set on it.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::Scheduler;
use super::readings::Readings;
use super::table::{Flags, VACANT};
use crate::coroutine::CoroutineHandle;
use crate::{Capture, Time, World};

/// Whether a wait follows the time scale.
#[derive(Capture, Clone, Copy, Debug)]
pub enum Pace {
    #[capture(rename = "scaled")]
    Scaled,
    #[capture(rename = "real")]
    Real,
}

pub(super) const PACES: [Pace; 2] = [Pace::Scaled, Pace::Real];

/// The clocks that coroutines' own clocks follow.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    Scaled,
    /// Unscaled time without the frames in which the app was paused.
    RealUnpaused,
    Real,
}

impl Base {
    fn of(pace: Pace, flags: Flags) -> Self {
        match pace {
            Pace::Scaled => Self::Scaled,
            Pace::Real if flags.contains(Flags::WHEN_PAUSED) => Self::Real,
            Pace::Real => Self::RealUnpaused,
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

#[derive(Clone)]
pub(super) struct Clocks {
    /// Unscaled time spent paused.
    pub(super) paused_for: f64,
    /// By [`Pace`]: a coroutine's reading less that of its base; while it stands still, just its
    /// reading.
    offsets: [Readings; 2],
    /// By [`Pace`]: the base's reading that its alarm is set for. Any other in the heap is stale.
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

    pub(super) fn offset(&self, handle: CoroutineHandle, pace: Pace) -> f64 {
        self.offsets[pace as usize].get(handle.index as usize)
    }

    pub(super) fn set_offsets(&mut self, handle: CoroutineHandle, readings: [f64; 2]) {
        for (offsets, reading) in self.offsets.iter_mut().zip(readings) {
            offsets.set(handle.index as usize, reading);
        }
    }

    pub(super) fn alarm(&self, handle: CoroutineHandle, pace: Pace) -> Option<f64> {
        Some(self.due[pace as usize].get(handle.index as usize)).filter(|&due| due != NEVER)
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
    pub(in crate::kernel::coroutine) fn coroutine_clock(&self, pace: Pace) -> f64 {
        let scheduler = &self.coroutines;
        let Some(index) = scheduler.find(scheduler.current) else {
            return scheduler.clocks.read(Base::of(pace, Flags::empty()), self.time());
        };
        let entry = &scheduler.entries[index];
        let offset = scheduler.clocks.offsets[pace as usize].get(index);
        if entry.flags.contains(Flags::STANDS_STILL) {
            return offset;
        }
        offset + scheduler.clocks.read(Base::of(pace, entry.flags), self.time())
    }
}

impl Scheduler {
    /// Stops or restarts a coroutine and its clock.
    pub(super) fn set_standing_still(
        &mut self,
        handle: CoroutineHandle,
        is_still: bool,
        time: &Time,
    ) {
        let Some(index) = self.find(handle) else { return };
        let entry = &mut self.entries[index];
        let flags = entry.flags;
        if flags.contains(Flags::STANDS_STILL) == is_still {
            return;
        }
        entry.flags = (flags ^ Flags::STANDS_STILL) - Flags::MISSED_FIXED_STEP;
        for pace in PACES {
            let now = self.clocks.read(Base::of(pace, flags), time);
            let offsets = &mut self.clocks.offsets[pace as usize];
            offsets.set(index, offsets.get(index) + if is_still { now } else { -now });
            self.clocks.due[pace as usize].set(index, NEVER);
        }
        self.write_label(index);
        self.sleepers.remove(handle);
        self.is_disturbed = true;
        if !is_still {
            // Its wait will say again what it needs.
            self.queue_for_update(handle);
            if flags.contains(Flags::MISSED_FIXED_STEP) {
                self.queue_for_fixed_step(handle);
            }
        }
    }

    /// Sets alarms for readings of the coroutine's own clock, by [`Pace`].
    pub(super) fn set_alarms(&mut self, handle: CoroutineHandle, readings: [f64; 2]) {
        let Some(flags) = self.entry(handle).map(|entry| entry.flags) else { return };
        if flags.contains(Flags::STANDS_STILL) {
            return;
        }
        for pace in PACES.into_iter().filter(|&pace| readings[pace as usize] < NEVER) {
            let offset = self.clocks.offset(handle, pace);
            self.set_alarm(handle, pace, readings[pace as usize] - offset);
        }
    }

    /// Sets an alarm for a reading of the clock that the coroutine's own follows.
    pub(super) fn set_alarm(&mut self, handle: CoroutineHandle, pace: Pace, due: f64) {
        let Some(index) = self.find(handle) else { return };
        if self.clocks.due[pace as usize].get(index) != due {
            self.clocks.due[pace as usize].set(index, due);
            let base = Base::of(pace, self.entries[index].flags);
            self.clocks.alarms[base as usize].push(Alarm { due, entry: index as u32 });
            self.sweep(base, pace);
        }
    }

    /// One that an entry's last coroutine left counts only if it is just like the present one's.
    fn is_set(&self, alarm: Alarm, base: Base, pace: Pace) -> bool {
        let (index, entry) = (alarm.entry as usize, &self.entries[alarm.entry as usize]);
        entry.serial != VACANT
            && Base::of(pace, entry.flags) == base
            && self.clocks.due[pace as usize].get(index) == alarm.due
    }

    /// Clears out stale alarms once they are the majority, as long timeouts that keep losing would be.
    fn sweep(&mut self, base: Base, pace: Pace) {
        if self.clocks.alarms[base as usize].len() > 2 * self.len() + 64 {
            let mut alarms = std::mem::take(&mut self.clocks.alarms[base as usize]).into_vec();
            alarms.retain(|&alarm| self.is_set(alarm, base, pace));
            alarms.sort_unstable_by_key(|alarm| alarm.entry);
            alarms.dedup();
            self.clocks.alarms[base as usize] = alarms.into();
        }
    }

    /// Takes note of the frame's time. Called as the clock advances.
    #[inline]
    pub(super) fn tally(&mut self, time: &Time) {
        if time.is_paused() {
            self.clocks.paused_for += f64::from(time.unscaled_delta_time());
        }
    }

    /// Queues the coroutines whose alarms are due.
    #[inline]
    pub(super) fn ring_alarms(&mut self, time: &Time) {
        for (base, pace) in [
            (Base::Scaled, Pace::Scaled),
            (Base::RealUnpaused, Pace::Real),
            (Base::Real, Pace::Real),
        ] {
            let now = self.clocks.read(base, time);
            while self.clocks.alarms[base as usize].peek().is_some_and(|next| next.due <= now) {
                if let Some(alarm) = self.clocks.alarms[base as usize].pop()
                    && self.is_set(alarm, base, pace)
                {
                    self.clocks.due[pace as usize].set(alarm.entry as usize, NEVER);
                    self.queue_for_update(self.handle_at(alarm.entry));
                }
            }
        }
    }
}
