//! The scheduler as a save game holds it. `docs/save-files.md` describes the format.

use super::clocks::{CLOCK_KINDS, NEVER};
use super::table::Flags;
use super::{CapturedCoroutines, Options, Scheduler};
use crate::capture::{Data, Loader, Saver, impossible};
use crate::coroutine::support::Frame;
use crate::coroutine::{Body, Coroutine, CoroutineHandle, Fallback, Host};
use crate::kernel::save::coroutines::catalog::CoroutineType;
use crate::kernel::save::coroutines::resume::{self, FollowUp};
use crate::kernel::save::coroutines::{catalog, frames};
use crate::{Capture, ComponentId, Error, Outcome, Result};

#[derive(Capture)]
struct Coroutines {
    /// How many have been started, transient ones apart.
    started: u64,
    paused_for: f64,
    all_paused: bool,
    paused_scripts: Vec<ComponentId>,
    /// A list of [`Running`], in the order they were started.
    running: Data,
}

#[derive(Capture)]
struct Running {
    number: u64,
    script: Option<ComponentId>,
    flags: Vec<String>,
    /// Both by kind of clock: scaled, then real.
    clocks: [f64; 2],
    alarms: [Option<f64>; 2],
    body: Data,
}

const FLAGS: [(Flags, &str); 6] = [
    (Flags::WHEN_DISABLED, "evenWhenDisabled"),
    (Flags::WHEN_PAUSED, "evenWhenPaused"),
    (Flags::FROZEN, "standsStill"),
    (Flags::IN_UPDATE_QUEUE, "dueAtUpdate"),
    (Flags::IN_FIXED_QUEUE, "dueAtFixedStep"),
    (Flags::MISSED_FIXED_STEP, "missedFixedStep"),
];

/// The pool and the row that a loaded body has been given.
pub struct PoolRow(pub(super) u32, pub(super) u32);

/// Fills a copy of `blank`, and gives it a row.
pub fn load_into_pool<S: Host, R: Outcome + 'static, B: Body<S, R>>(
    blank: &CoroutineType,
    scheduler: &mut Scheduler,
    fill: &mut dyn FnMut(&mut dyn Frame) -> Result,
) -> Result<PoolRow> {
    let mut coroutine: Coroutine<S, R, B> = blank.instance()?;
    fill(coroutine.body.frame_mut())?;
    let (bodies, pool) = scheduler.pool(&coroutine.body);
    Ok(PoolRow(pool, bodies.put(coroutine.body)))
}

impl Capture for CapturedCoroutines {
    fn copy(&self) -> Result<Self> {
        let mut failure = None;
        let scheduler = self.scheduler.copy(None, &mut |_, error| _ = failure.get_or_insert(error));
        failure.map_or(Ok(Self { scheduler, is_loaded: self.is_loaded }), Err)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let scheduler = &self.scheduler;
        let running = scheduler.all().into_iter().map(|handle| {
            let entry = &scheduler.entries[handle.index as usize];
            let flags = FLAGS.iter().filter(|(flag, _)| entry.flags.contains(*flag));
            let running = Running {
                number: handle.number(),
                script: entry.script,
                flags: flags.map(|&(_, name)| name.to_owned()).collect(),
                clocks: CLOCK_KINDS.map(|clock| scheduler.clocks.offset(handle, clock)),
                alarms: CLOCK_KINDS.map(|clock| scheduler.clocks.alarm(handle, clock)),
                body: scheduler.pools[entry.pool as usize].save(entry.row, saver)?,
            };
            running.save(saver)
        });
        let running = Data::List(running.collect::<Result<_>>()?);
        let mut paused_scripts = Vec::from_iter(scheduler.paused_scripts.iter().copied());
        paused_scripts.sort_unstable();
        let all = Coroutines {
            started: CoroutineHandle { serial: scheduler.last_serial, index: 0 }.number(),
            paused_for: scheduler.clocks.paused_for,
            all_paused: scheduler.all_paused,
            paused_scripts,
            running,
        };
        all.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let all = Coroutines::load(data, loader)?;
        let newest = CoroutineHandle::numbered(all.started).filter(|_| all.paused_for.is_finite());
        let newest = newest.ok_or_else(|| damaged("count or clock"))?;
        let mut scheduler = Scheduler {
            all_paused: all.all_paused,
            paused_scripts: all.paused_scripts.into_iter().collect(),
            ..Scheduler::default()
        };
        scheduler.clocks.paused_for = all.paused_for;
        for running in all.running.items()? {
            let running = Running::load(running, loader)?;
            let handle = CoroutineHandle::numbered(running.number)
                .filter(|&handle| scheduler.last_serial < handle.serial && handle <= newest);
            let serial = handle.ok_or_else(|| damaged("order"))?.serial;
            scheduler.load_coroutine(serial, &running, loader)?;
        }
        scheduler.last_serial = newest.serial;
        scheduler.loaded = scheduler.entries.iter().map(|entry| entry.serial).collect();
        Ok(Self { scheduler, is_loaded: true })
    }
}

fn damaged(what: &str) -> Error {
    impossible(format_args!("coroutines with an impossible {what}"))
}

impl Scheduler {
    fn load_coroutine(&mut self, serial: u64, running: &Running, loader: &mut Loader) -> Result {
        let mut flags = Flags::empty();
        for name in &running.flags {
            flags |= FLAGS.iter().find(|(_, it)| it == name).ok_or_else(|| damaged("flag"))?.0;
        }
        let mut alarms = running.alarms.map(|due| due.unwrap_or(NEVER));
        if !running.clocks.iter().all(|it| it.is_finite()) || alarms.iter().any(|it| it.is_nan()) {
            return Err(damaged("clock"));
        }
        self.last_serial = serial;
        *loader.shared() = FollowUp::default();
        let body = self.load_body(&running.body, loader)?;
        let FollowUp { needs_poll, resets } = std::mem::take(loader.shared());
        self.resets.extend(resets.into_iter().filter_map(|reset| Some((running.script?, reset))));
        let Some((PoolRow(pool, row), has_wait)) = body else { return Ok(()) };
        if needs_poll {
            flags |= Flags::IN_UPDATE_QUEUE;
        }
        if needs_poll && !has_wait {
            flags = (flags - Flags::IN_FIXED_QUEUE - Flags::MISSED_FIXED_STEP) | Flags::RESTARTED;
            alarms = [NEVER; 2];
        }
        let handle = self.insert(serial, running.script, (pool, row), Options::default());
        let entry = &mut self.entries[handle.index as usize];
        entry.flags = flags - Flags::IN_UPDATE_QUEUE - Flags::IN_FIXED_QUEUE;
        self.clocks.set_offsets(handle, running.clocks);
        self.write_label(handle.index as usize);
        if flags.contains(Flags::IN_UPDATE_QUEUE) {
            self.queue_for_update(handle);
        }
        if flags.contains(Flags::IN_FIXED_QUEUE) {
            self.queue_for_fixed_step(handle);
        }
        CLOCK_KINDS.into_iter().for_each(|it| self.set_alarm(handle, it, alarms[it as usize]));
        Ok(())
    }

    /// Makes the body that `data` stands for, and says whether it has a wait. It is `None` if the
    /// game has changed too much. Whatever is lost is reported.
    fn load_body(&mut self, data: &Data, loader: &mut Loader) -> Result<Option<(PoolRow, bool)>> {
        let name = frames::Name::read(data)?;
        let known = catalog::find(&name, loader);
        let Some((known, start)) = known.as_ref().and_then(|it| Some((it, it.start?))) else {
            resume::report_gone(&name, loader);
            return Ok(None);
        };
        let mut has_wait = false;
        let row = start(known, self, &mut |frame| {
            resume::load(known.description, frame, data, loader)?;
            has_wait = frame.wait().is_some();
            Ok(())
        });
        let row = row.inspect_err(|it| resume::reset(&name, Fallback::End, it.message(), loader));
        Ok(row.ok().map(|row| (row, has_wait)))
    }
}
