//! The running tweens, in snapshots and save games.

mod step;

use std::collections::{BTreeSet, VecDeque};

use super::TweenHandle;
use super::advance::tweens;
use super::describe::Step;
use super::list::{Flags, Motion, Plan, Tweens};
use super::owner::Target;
use super::value::Bits;
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::{
    AppBuilder, CaptureReport, Code, Error, Phase, RestoreCause, Result, Signal, Subject,
    Subsystem, World,
};

#[derive(Default)]
pub(crate) struct Playing {
    started: u64,
    running: Vec<Started>,
    lost: Vec<TweenHandle>,
}

#[derive(Capture)]
struct Started {
    handle: TweenHandle,
    completed: Signal<TweenHandle>,
    step: Aimed,
    then: Vec<Aimed>,
    /// What the field held when the delay ran out. `None` until then.
    start: Option<Bits>,
    elapsed: f64,
    cycles: u64,
    paused: bool,
    completing: bool,
}

#[derive(Capture)]
struct Aimed {
    tween: Step,
    target: Option<Subject>,
}

impl Aimed {
    fn of(step: &Step, target: Target) -> Result<Self> {
        Ok(Self { tween: step.copy()?, target: target.subject(step.track.name().home) })
    }

    fn into_pair(self) -> (Step, Target) {
        (self.tween, Target::of(self.target))
    }
}

impl Started {
    fn of(motion: &Motion, plan: &Plan) -> Result<Self> {
        let flags = motion.mode.flags;
        let then = plan.queued.iter().map(|(step, target)| Aimed::of(step, *target));
        Ok(Self {
            handle: plan.handle,
            completed: plan.completed.copy()?,
            step: Aimed::of(&plan.step, motion.target)?,
            then: then.collect::<Result<_>>()?,
            start: (!flags.contains(Flags::WAITING)).then_some(motion.ends[0]),
            elapsed: motion.elapsed,
            cycles: plan.cycles,
            paused: flags.contains(Flags::PAUSED),
            completing: flags.contains(Flags::SKIPPING),
        })
    }

    /// Waiting coroutines sign up again when they are restored.
    fn resume(self, list: &mut Tweens) {
        let Self { handle, completed, cycles, .. } = self;
        let (step, target) = self.step.into_pair();
        let mut motion = list.begin(&step, target);
        motion.ends = self.start.map_or(motion.ends, |start| step.ends(start));
        motion.elapsed = self.elapsed;
        let flags = &mut motion.mode.flags;
        flags.set(Flags::WAITING, self.start.is_none());
        flags.set(Flags::BACKWARDS, step.yoyo && cycles % 2 == 1);
        flags.set(Flags::PAUSED, self.paused);
        flags.set(Flags::SKIPPING, self.completing);
        let queued: VecDeque<_> = self.then.into_iter().map(Aimed::into_pair).collect();
        list.motions.push(motion);
        list.plans.push(Plan { handle, completed, waiters: BTreeSet::new(), step, cycles, queued });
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
    type State = Playing;

    fn install(app: AppBuilder) -> AppBuilder {
        app.system(Phase::PostUpdate.order(-100).in_edit_mode(), super::advance::advance_tweens)
    }

    fn play_stopped(world: &mut World) -> Result {
        world.stop_all_tweens();
        Ok(())
    }

    fn capture(world: &mut World, report: &mut CaptureReport) -> Result<Playing> {
        if let Some(types) = world.type_being_replaced() {
            super::migrate::report_lost(world, types, report);
            return Ok(Playing::default());
        }
        let Tweens { motions, plans, started, .. } = world.tween_list();
        let live = motions.iter().zip(plans).filter(|it| !it.0.mode.flags.contains(Flags::DONE));
        let mut all = Playing { started: *started, ..Playing::default() };
        for (motion, plan) in live {
            match Started::of(motion, plan) {
                Ok(tween) => all.running.push(tween),
                Err(error) => {
                    report.left_out(error);
                    all.lost.push(plan.handle);
                }
            }
        }
        Ok(all)
    }

    fn restore(saved: Playing, world: &mut World, cause: RestoreCause) -> Result {
        if cause == RestoreCause::Stop {
            return Ok(());
        }
        if let Some(types) = world.type_being_replaced() {
            super::migrate::migrate(world, types);
            return Ok(());
        }
        let list = tweens(world);
        list.plans.clear();
        list.motions.clear();
        (list.started, list.live, list.lost) = (saved.started, 0, BTreeSet::from_iter(saved.lost));
        list.by_target = Default::default();
        saved.running.into_iter().for_each(|tween| tween.resume(list));
        Ok(())
    }
}

const STARTED: &str = "started";
const LOST: &str = "lost";
const RUNNING: &str = "running";

impl Capture for Playing {
    fn copy(&self) -> Result<Self> {
        Ok(Self { started: self.started, running: self.running.copy()?, lost: self.lost.clone() })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        if self.started == 0 {
            return Ok(Data::Null);
        }
        let mut record = vec![
            (STARTED.into(), self.started.save(saver)?),
            (RUNNING.into(), self.running.save(saver)?),
        ];
        if !self.lost.is_empty() {
            record.push((LOST.into(), self.lost.save(saver)?));
        }
        Ok(Data::Record(record))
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
            match Started::load(saved, loader) {
                Ok(tween) => {
                    tween.check()?;
                    all.running.push(tween);
                }
                Err(error) if is_excused(&error, loader) => {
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
fn is_excused(error: &Error, loader: &Loader) -> bool {
    error.code() == Code::TWEEN_NOT_CAPTURED
        || error.code() == Code::SAVE_NAMES_UNKNOWN && loader.drops_unknown()
}
