//! The scheduler as a save game holds it. `docs/save-files.md` describes the format.

use std::borrow::Cow;
use std::mem::take;
use std::rc::Rc;

use super::clocks::{CLOCK_KINDS, NEVER};
use super::table::Flags;
use super::{CapturedCoroutines, Options, Scheduler};
use crate::capture::{Copier, Data, Loader, Packer, RecordWriter, Saver, impossible};
use crate::coroutine::support::Frame;
use crate::coroutine::{Body, Coroutine, CoroutineHandle, Fallback, Host};
use crate::kernel::save::coroutines::catalog::CoroutineType;
use crate::kernel::save::coroutines::frames::Layout;
use crate::kernel::save::coroutines::resume::{self, FollowUp, Target};
use crate::kernel::save::coroutines::rows::{
    CoroutineReader, CoroutineRow, CoroutineWriter, RUNNING,
};
use crate::kernel::save::coroutines::{catalog, frames};
use crate::kernel::save::state::coroutines_as_rows;
use crate::kernel::save::state::model::{pack, unpack};
use crate::{Capture, ComponentId, Error, Outcome, Result};

/// Its record in a save has those that are running too.
struct Coroutines {
    /// How many have been started, transient ones apart.
    started: u64,
    paused_for: f64,
    all_paused: bool,
    paused_scripts: Vec<ComponentId>,
}

record! {
    Coroutines {
        started: "started",
        paused_for: "pausedFor",
        all_paused: "allPaused",
        paused_scripts: "pausedScripts",
    }
}

/// In the order of their bits in a file.
const FLAGS: [Flags; 6] = [
    Flags::WHEN_DISABLED,
    Flags::WHEN_PAUSED,
    Flags::FROZEN,
    Flags::IN_UPDATE_QUEUE,
    Flags::IN_FIXED_QUEUE,
    Flags::MISSED_FIXED_STEP,
];

/// The saved coroutines of one name, as they are loaded.
struct Named<'a> {
    name: frames::Name<'a>,
    /// `None` if the game has no such coroutine to start.
    code: Option<(Rc<CoroutineType>, Result<Target<'a>>)>,
    /// The last one's, whose memory the next takes over.
    body: Data,
}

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
        self.__copy_with(&mut Copier::whole())
    }

    fn __copy_with(&self, copier: &mut Copier) -> Result<Self> {
        let mut failure = None;
        let scheduler =
            self.scheduler.copy(None, &mut |_, it| _ = failure.get_or_insert(it), copier);
        failure.map_or(Ok(Self { scheduler, is_loaded: self.is_loaded }), Err)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let mut writer = RunningWriter::new(self, saver);
        loop {
            if let Some(saved) = writer.step(self, saver)? {
                return Ok(saved);
            }
        }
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
        let running = match data.get(RUNNING).unwrap_or(&Data::Null) {
            Data::List(records) => Cow::Owned(coroutines_as_rows(records, loader)?),
            rows => Cow::Borrowed(rows),
        };
        let mut reader = CoroutineReader::new(&running)?;
        let names = reader.names.iter().map(|name| Named::new(name, loader));
        let mut names = names.collect::<Result<Vec<_>>>()?;
        *loader.shared() = FollowUp::default();
        while let Some(row) = reader.next_row()? {
            let handle = CoroutineHandle::numbered(row.number)
                .filter(|&handle| scheduler.last_serial < handle.serial && handle <= newest);
            let (serial, named) =
                (handle.ok_or_else(|| damaged("order"))?.serial, &mut names[row.name]);
            reader.bodies.read_into(row.body.clone(), &mut named.body)?;
            scheduler.load_coroutine(serial, &row, named, loader)?;
        }
        scheduler.last_serial = newest.serial;
        scheduler.loaded = scheduler.entries.iter().map(|entry| entry.serial).collect();
        Ok(Self { scheduler, is_loaded: true })
    }
}

fn damaged(what: &str) -> Error {
    impossible(format_args!("coroutines with an impossible {what}"))
}

impl<'a> Named<'a> {
    fn new(name: &'a Data, loader: &mut Loader) -> Result<Self> {
        let name = frames::Name::read(name)?;
        let known = catalog::find(&name, loader).filter(|it| it.start.is_some());
        let code = known.map(|known| (known.clone(), Target::new(name, known.description, loader)));
        Ok(Self { name, code, body: Data::Null })
    }
}

impl CapturedCoroutines {
    /// Whether a save would have the same of both, if their bodies are the same.
    pub fn saves_as(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.scheduler, &other.scheduler);
        (ours.last_serial, ours.all_paused, &ours.paused_scripts, &ours.entries)
            == (theirs.last_serial, theirs.all_paused, &theirs.paused_scripts, &theirs.entries)
            && ours.clocks.saves_as(&theirs.clocks)
    }
}

/// How many coroutines are saved in one step.
const STEP: usize = 2048;

/// Saves the coroutines of a snapshot, some at a time.
#[derive(Default)]
pub(in crate::kernel) struct RunningWriter {
    left: std::vec::IntoIter<CoroutineHandle>,
    rows: CoroutineWriter,
    bodies: Packer,
    names: Vec<Data>,
    /// Those of the names, and the place of the last that was used.
    layouts: Vec<Rc<Layout>>,
    name: usize,
}

impl RunningWriter {
    pub fn new(all: &CapturedCoroutines, saver: &Saver) -> Self {
        let (left, mut bodies) = (all.scheduler.all().into_iter(), saver.new_packer());
        bodies.reserve(left.len() * 20);
        Self { left, bodies, ..Self::default() }
    }

    pub fn steps_for(all: &CapturedCoroutines) -> usize {
        all.scheduler.len() / STEP + 1
    }

    /// The last step gives what they save as.
    pub fn step(&mut self, all: &CapturedCoroutines, saver: &mut Saver) -> Result<Option<Data>> {
        let (Self { left, rows, bodies, names, layouts, name }, scheduler) = (self, &all.scheduler);
        saver.pack_into(bodies, |saver| {
            left.take(STEP).try_for_each(|handle| -> Result {
                let (entry, start) =
                    (&scheduler.entries[handle.index as usize], saver.packer.len());
                scheduler.pools[entry.pool as usize].with_frame(
                    entry.row,
                    &mut |description, frame| {
                        let identity = frame.identity().0;
                        if layouts.get(*name).is_none_or(|it| it.identity != identity) {
                            let known = layouts.iter().position(|it| it.identity == identity);
                            *name = known.unwrap_or(layouts.len());
                        }
                        if *name == layouts.len() {
                            let layout = layouts.push_mut(Layout::of(description, frame, saver)?);
                            names.push(saver.__unpacked(&mut |saver| {
                                let mut record = RecordWriter::new(saver);
                                layout.put_name(frame, &mut record).and_then(|()| record.finish())
                            })?);
                        }
                        let mut record = RecordWriter::new(saver);
                        layouts[*name].put_state(frame, &mut record).and_then(|()| record.finish())
                    },
                )?;
                rows.push(&CoroutineRow {
                    number: handle.number(),
                    script: entry.script,
                    flags: pack(entry.flags, &FLAGS) as u8,
                    clocks: CLOCK_KINDS.map(|clock| scheduler.clocks.offset(handle, clock)),
                    alarms: CLOCK_KINDS.map(|clock| scheduler.clocks.alarm(handle, clock)),
                    name: *name,
                    body: start..saver.packer.len(),
                });
                Ok(())
            })
        })?;
        if left.len() > 0 {
            return Ok(None);
        }
        let running = take(rows).finish(take(names), take(bodies).finish()?);
        let mut paused_scripts = Vec::from_iter(scheduler.paused_scripts.iter().copied());
        paused_scripts.sort_unstable();
        let all = Coroutines {
            started: CoroutineHandle { serial: scheduler.last_serial, index: 0 }.number(),
            paused_for: scheduler.clocks.paused_for,
            all_paused: scheduler.all_paused,
            paused_scripts,
        };
        Ok(Some(all.save(saver)?.with([(RUNNING, running)])))
    }
}

impl Scheduler {
    fn load_coroutine(
        &mut self,
        serial: u64,
        running: &CoroutineRow,
        named: &Named,
        loader: &mut Loader,
    ) -> Result {
        let mut flags = unpack(running.flags.into(), &FLAGS);
        let mut alarms = running.alarms.map(|due| due.unwrap_or(NEVER));
        if !running.clocks.iter().all(|it| it.is_finite()) || alarms.iter().any(|it| it.is_nan()) {
            return Err(damaged("clock"));
        }
        self.last_serial = serial;
        let body = self.load_body(named, loader);
        let FollowUp { needs_poll, resets } = take(loader.shared());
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
        self.resume_as(handle, flags, running.clocks, alarms);
        Ok(())
    }

    /// Makes the body that has just been read, and says whether it has a wait. It is `None` if the
    /// game has changed too much. Whatever is lost is reported.
    fn load_body(&mut self, named: &Named, loader: &mut Loader) -> Option<(PoolRow, bool)> {
        let Named { name, code, body } = named;
        let Some((known, target)) = code else {
            resume::report_gone(name, loader);
            return None;
        };
        let mut has_wait = false;
        let row = known.start?(known, self, &mut |frame| {
            target.as_ref().map_err(Error::clone)?.load(frame, body, loader)?;
            has_wait = frame.wait().is_some();
            Ok(())
        });
        let row = row.inspect_err(|it| resume::reset(name, Fallback::End, it.message(), loader));
        row.ok().map(|row| (row, has_wait))
    }
}
