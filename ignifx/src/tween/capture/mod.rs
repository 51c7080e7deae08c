//! The running tweens, in snapshots and save games.

mod step;

use std::collections::{BTreeSet, VecDeque};

use super::TweenHandle;
use super::describe::Step;
use super::list::{ColdData, Flags, HotData, Tweens};
use super::owner::Target;
use super::value::Bits;
use crate::__private::RecordWriter;
use crate::capture::{Capture, ChangeKind, Copier, Data, Loader, Saver};
use crate::{
    AppBuilder, CaptureReport, Code, Error, Phase, RestoreCause, Result, Signal, Subject,
    Subsystem, World,
};

#[derive(Default)]
pub(crate) struct TweensSnapshot {
    started: u64,
    running: Vec<SavedTween>,
    lost: Vec<TweenHandle>,
}

#[derive(Capture)]
struct SavedTween {
    handle: TweenHandle,
    completed: Signal<TweenHandle>,
    step: TargetedStep,
    then: Vec<TargetedStep>,
    /// What the field held when the delay ran out. `None` until then.
    start: Option<Bits>,
    elapsed: f64,
    cycles: u64,
    paused: bool,
    completing: bool,
}

#[derive(Capture)]
struct TargetedStep {
    tween: Step,
    target: Option<Subject>,
}

impl TargetedStep {
    fn of(step: &Step, target: Target) -> Result<Self> {
        Ok(Self { tween: step.copy()?, target: target.subject(step.track.name().kind) })
    }

    fn into_pair(self) -> (Step, Target) {
        (self.tween, Target::of(self.target))
    }
}

impl SavedTween {
    fn of(hot: &HotData, cold: &ColdData) -> Result<Self> {
        let flags = hot.key.flags;
        let then = cold.queued.iter().map(|(step, target)| TargetedStep::of(step, *target));
        Ok(Self {
            handle: cold.handle,
            completed: cold.completed.copy()?,
            step: TargetedStep::of(&cold.step, hot.target)?,
            then: then.collect::<Result<_>>()?,
            start: (!flags.contains(Flags::DELAYED)).then_some(hot.ends[0]),
            elapsed: hot.elapsed,
            cycles: cold.cycles,
            paused: flags.contains(Flags::PAUSED),
            completing: flags.contains(Flags::COMPLETING),
        })
    }

    /// Waiting coroutines sign up again when they are restored.
    fn resume(self, list: &mut Tweens) {
        let Self { handle, completed, cycles, .. } = self;
        let (step, target) = self.step.into_pair();
        let mut hot = list.begin(&step, target);
        hot.ends = self.start.map_or(hot.ends, |start| step.ends(start));
        hot.elapsed = self.elapsed;
        let flags = &mut hot.key.flags;
        flags.set(Flags::DELAYED, self.start.is_none());
        flags.set(Flags::BACKWARDS, step.yoyo && cycles % 2 == 1);
        flags.set(Flags::PAUSED, self.paused);
        flags.set(Flags::COMPLETING, self.completing);
        let queued: VecDeque<_> = self.then.into_iter().map(TargetedStep::into_pair).collect();
        list.hot_data.push(hot);
        list.cold_data.push(ColdData {
            handle,
            completed,
            waiters: BTreeSet::new(),
            step,
            cycles,
            queued,
        });
        list.live += 1;
    }

    fn check(&self) -> Result {
        let steps = std::iter::once(&self.step).chain(&self.then).enumerate();
        steps.into_iter().try_for_each(|(at, it)| it.tween.check(at == self.then.len()))?;
        let message = || format!("a tween cannot be {} seconds in", self.elapsed);
        self.elapsed
            .is_finite()
            .then_some(())
            .ok_or_else(|| Error::new(Code::SAVE_MISMATCH, message()))
    }
}

impl Subsystem for Tweens {
    const NAME: &'static str = "tweens";
    type State = TweensSnapshot;

    fn install(app: AppBuilder) -> AppBuilder {
        app.system(Phase::PostUpdate.order(-100).in_edit_mode(), super::advance::advance_tweens)
    }

    fn __saved_names() -> Vec<Vec<String>> {
        super::registry::saved_names()
    }

    fn __find_saved_name(name: &[String], loader: &mut Loader) -> Result {
        let [owner, path, value_type] = name else { return Ok(()) };
        step::find_track(owner, path, value_type, loader).map(drop)
    }

    fn play_stopped(world: &mut World) -> Result {
        world.stop_all_tweens();
        Ok(())
    }

    fn capture(world: &mut World, report: &mut CaptureReport) -> Result<TweensSnapshot> {
        if let Some(types) = world.type_being_replaced() {
            super::migrate::report_lost(world, types, report);
            return Ok(TweensSnapshot::default());
        }
        let Tweens { hot_data, cold_data, started, live: count, .. } = world.tweens();
        let live = hot_data.iter().zip(cold_data).filter(|it| !it.0.is(Flags::DONE));
        let mut all = TweensSnapshot { started: *started, ..TweensSnapshot::default() };
        all.running.reserve_exact(*count);
        for (hot, cold) in live {
            match SavedTween::of(hot, cold) {
                Ok(tween) => all.running.push(tween),
                Err(error) => {
                    report.left_out(error);
                    all.lost.push(cold.handle);
                }
            }
        }
        Ok(all)
    }

    /// Nothing is shared, since a tween changes in every frame.
    fn __capture_with(
        world: &mut World,
        report: &mut CaptureReport,
        copier: &mut Copier,
    ) -> Result<TweensSnapshot> {
        let all = Self::capture(world, report)?;
        let queued = || all.running.iter().map(|it| size_of_val(&*it.then)).sum::<usize>();
        copier.count(|| size_of_val(&*all.running) + queued());
        Ok(all)
    }

    fn restore(saved: TweensSnapshot, world: &mut World, cause: RestoreCause) -> Result {
        if cause == RestoreCause::Stop {
            return Ok(());
        }
        if let Some(types) = world.type_being_replaced() {
            super::migrate::migrate(world, types);
            return Ok(());
        }
        let list = world.tweens_mut();
        list.cold_data.clear();
        list.hot_data.clear();
        (list.started, list.live, list.lost) = (saved.started, 0, BTreeSet::from_iter(saved.lost));
        list.by_target = Default::default();
        saved.running.into_iter().for_each(|tween| tween.resume(list));
        Ok(())
    }
}

const STARTED: &str = "started";
const LOST: &str = "lost";
const RUNNING: &str = "running";

impl Capture for TweensSnapshot {
    fn copy(&self) -> Result<Self> {
        Ok(Self { started: self.started, running: self.running.copy()?, lost: self.lost.clone() })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        if self.started == 0 {
            return ().__pack(saver);
        }
        let mut record = RecordWriter::new(saver);
        record.try_put(STARTED, |saver| self.started.__pack(saver))?;
        record.try_put(RUNNING, |saver| self.running.__pack(saver))?;
        if !self.lost.is_empty() {
            record.try_put(LOST, |saver| self.lost.__pack(saver))?;
        }
        record.finish()
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let field = |data, key| Data::get(data, key).ok_or_else(|| Data::mismatch(data, "tweens"));
        // The top bit is room to go on counting.
        let started = i64::load(field(data, STARTED)?, loader)?.unsigned_abs();
        let (mut all, mut last) = (Self { started, ..Self::default() }, TweenHandle::default());
        all.lost = data.get(LOST).map_or(Ok(Vec::new()), |lost| Vec::load(lost, loader))?;
        for saved in field(data, RUNNING)?.items()? {
            let handle = TweenHandle::load(field(saved, "handle")?, loader)?;
            if handle <= std::mem::replace(&mut last, handle) || handle.0 > started {
                return Err(saved.mismatch("tweens in the order of their starting"));
            }
            match SavedTween::load(saved, loader) {
                Ok(tween) => {
                    tween.check()?;
                    all.running.push(tween);
                }
                Err(error) if can_drop_tween(&error, loader) => {
                    loader.note(ChangeKind::FunctionDropped, error.message().to_owned());
                    all.lost.push(handle);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(all)
    }
}

/// A field that no `tween!` moves any more is an ordinary edit. A function may have mattered.
fn can_drop_tween(error: &Error, loader: &Loader) -> bool {
    error.code() == Code::TWEEN_NOT_CAPTURED
        || error.code() == Code::SAVE_NAMES_UNKNOWN && loader.drops_unknown()
}
