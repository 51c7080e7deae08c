//! Time per script type.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::UpdatePhase;
use crate::TypeInfo;
use crate::kernel::world::{KindId, World};

/// The time that the scripts of one type have spent in their per-frame callbacks, with all that
/// those called.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ScriptTime {
    /// The type.
    pub script: &'static TypeInfo,
    /// In `fixed_update`.
    pub fixed_update: Duration,
    /// In `update`.
    pub update: Duration,
    /// In `late_update`.
    pub late_update: Duration,
    /// How many calls that was.
    pub calls: u64,
}

impl ScriptTime {
    /// The three times together.
    pub fn total(&self) -> Duration {
        self.fixed_update + self.update + self.late_update
    }
}

pub(super) type Profile = FxHashMap<KindId, ScriptTime>;

impl World {
    /// Starts timing scripts by type on the app's [`Clock`](crate::Clock), from zero, or stops.
    ///
    /// It reads the clock twice for each stretch of scripts of one type, so it inflates the times
    /// of tiny scripts whose types alternate.
    pub fn set_profiling(&mut self, on: bool) {
        self.schedules.profile = on.then(Profile::default);
    }

    /// The times since this was last called or [profiling](Self::set_profiling) began, the longest
    /// first.
    pub fn take_script_times(&mut self) -> Vec<ScriptTime> {
        let all = self.schedules.profile.iter_mut().flat_map(|profile| profile.drain());
        let mut times: Vec<ScriptTime> = all.map(|(_, time)| time).collect();
        times.sort_by_key(|time| (std::cmp::Reverse(time.total()), time.script.name));
        times
    }

    /// Runs `scripts`, which are all of one kind and count themselves in `ran`, and records the
    /// time.
    pub(super) fn timed<R>(
        &mut self,
        (kind, script): (KindId, &'static TypeInfo),
        phase: UpdatePhase,
        ran: &mut u32,
        scripts: impl FnOnce(&mut Self, &mut u32) -> R,
    ) -> R {
        let (start, ran_before) = (self.time.real_now(), *ran);
        let result = scripts(self, ran);
        let spent = self.time.real_now().saturating_sub(start);
        if let Some(profile) = self.schedules.profile.as_mut().filter(|_| *ran > ran_before) {
            let [fixed_update, update, late_update] = [Duration::ZERO; 3];
            let untimed = ScriptTime { script, fixed_update, update, late_update, calls: 0 };
            let time = profile.entry(kind).or_insert(untimed);
            time.calls += u64::from(*ran - ran_before);
            *match phase {
                UpdatePhase::FixedUpdate => &mut time.fixed_update,
                UpdatePhase::Update => &mut time.update,
                UpdatePhase::LateUpdate => &mut time.late_update,
            } += spent;
        }
        result
    }
}
