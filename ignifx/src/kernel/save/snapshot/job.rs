//! One write in the background. The game's thread encodes it, since only that may touch the game's
//! values, and a worker does the rest.

use std::any::TypeId;
use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::task::Poll;

use super::access::{self, WriteMoment};
use super::copies;
use super::draft::Draft;
use super::save_file::{self, Label};
use super::target::Target;
use crate::capture::{Capture, Data, Loader, Saver};
use crate::kernel::error::panics::{self, Contained};
use crate::platform::atomic;
use crate::platform::threads::{Task, Worker};
use crate::{Code, Error, Result, World};

/// What came of a job. It is shared with the game's state, and so with snapshots.
#[derive(Clone, Default)]
pub(super) struct Outcome(Rc<(OnceCell<Result>, Cell<bool>)>);

impl Outcome {
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// A job is encoded only after those before it have ended. So the one outcome that a save can
    /// hold without knowing it is its own, and whoever reads that file has the proof.
    pub fn get(&self) -> Result {
        self.0.0.get().cloned().unwrap_or(Ok(()))
    }

    /// Notes that somebody is told of it, and says whether anyone had been before.
    pub fn tell(&self) -> bool {
        self.0.1.replace(true)
    }
}

impl Capture for Outcome {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.get().err().save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let outcome = Option::<Error>::load(data, loader)?.map_or(Ok(()), Err);
        Ok(Self(Rc::new((outcome.into(), Cell::new(false)))))
    }
}

pub(super) enum Stage {
    /// A save game, with what its label has besides the game's id and versions.
    Encoding(Contained<Box<Draft>>, Label),
    Deleting,
    Writing(Task<Written>),
    Ended(Written),
}

/// The hash of what has been written, as [`access::hash_of`] gives it.
type Written = Result<u64>;

pub(super) struct Job {
    pub target: Target,
    /// Within the save folder.
    pub name: PathBuf,
    /// On disk, which in a replay is in the sandbox.
    pub path: PathBuf,
    /// How many frames the game had run.
    pub frame: u64,
    /// `None` if no rollback reads the file again as it was.
    pub moment: Option<WriteMoment>,
    /// The type of the resource that is being written.
    pub resource: Option<TypeId>,
    pub has_begun: bool,
    pub stage: Stage,
    pub outcome: Outcome,
}

impl Job {
    /// How many [steps](Self::step) are left for the game's thread.
    pub fn steps_left(&self) -> usize {
        match &self.stage {
            Stage::Encoding(draft, _) => draft.steps_left(),
            Stage::Deleting => 1,
            Stage::Writing(_) | Stage::Ended(_) => 0,
        }
    }

    /// Every earlier job must have ended.
    pub fn step(&mut self, world: &World, worker: &Worker) {
        self.has_begun = true;
        if let Err(error) = panics::catch(|| self.try_step(world, worker)) {
            self.stage = Stage::Ended(Err(error));
        }
    }

    fn try_step(&mut self, world: &World, worker: &Worker) -> Result {
        let path = self.path.clone();
        let task = match &mut self.stage {
            Stage::Encoding(draft, label) => {
                let Some(body) = draft.step(world)? else { return Ok(()) };
                let Label { game, versions, .. } = world.label_for(&body);
                let label = Label { game, versions, ..std::mem::take(label) };
                if matches!(self.target, Target::Slot(_)) {
                    copies::check_replaceable(&path, |old| world.check_slot(old))?;
                    worker.start(move || write_copy(&path, &label, (save_file::GAME, &body)))
                } else {
                    worker.start(move || write_file(&path, &label, &body))
                }
            }
            Stage::Deleting => {
                world.check_deletable(&path)?;
                worker.start(move || copies::delete(&path).map(|()| 0))
            }
            Stage::Writing(_) | Stage::Ended(_) => return Ok(()),
        };
        self.stage = Stage::Writing(task);
        Ok(())
    }

    /// Sets the outcome if the job has ended, and says whether it has.
    pub fn settle(&mut self, world: &World, waits: bool) -> bool {
        let written = match &self.stage {
            Stage::Ended(written) => written.clone(),
            Stage::Writing(task) => match task.poll(waits) {
                Poll::Ready(written) => written.unwrap_or_else(|| {
                    Err(Error::new(Code::WRITE_FAILED, "the thread that writes saves has panicked"))
                }),
                Poll::Pending => return false,
            },
            Stage::Encoding(..) | Stage::Deleting => return false,
        };
        if let (Some(moment), Ok(hash)) = (self.moment, &written) {
            world.saving.files.log.borrow_mut().end_write(moment, &self.target, *hash);
        }
        _ = self.outcome.0.0.set(written.map(drop).map_err(|error| self.target.blame(error)));
        true
    }
}

fn write_file(path: &Path, label: &Label, body: &Data) -> Written {
    let bytes = save_file::encode(label, &save_file::section(save_file::GAME, body)?)?;
    atomic::write_save(path, &bytes).map(|()| 0)
}

/// What is there must have passed [`copies::check_replaceable`].
pub(super) fn write_copy(path: &Path, label: &Label, body: (save_file::Tag, &Data)) -> Written {
    let body = save_file::section(body.0, body.1)?;
    copies::write(path, &save_file::encode(label, &body)?, |_| Ok(()))?;
    Ok(access::hash_of(label, &body))
}
