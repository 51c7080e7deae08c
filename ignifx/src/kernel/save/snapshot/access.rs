//! The one way by which slots and saved resources reach the disk, so that a replay and a rollback
//! get the answers that the game first got.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::DiskOutcome;
use super::copies::{self, Extent, Found};
use super::save_file::{self, Label, SAVE_GAME};
use super::target::Target;
use crate::platform::clock;
use crate::{Code, Error, Requester, Result, World};

/// How many accesses are kept for a rollback, and how many bytes of their answers.
const MAX_RECENT: usize = 10_000;
const MAX_RECENT_BYTES: usize = 16 << 20;

/// Some [`Found`]s, as MessagePack.
type Answer = Result<Rc<[u8]>>;

/// A frame, how many writes it has had, and the name of an access.
type Moment = (u64, u32, String);

/// When a write in the background was asked for: a frame, and how many writes that has had.
pub(super) type WriteMoment = (u64, u32);

#[derive(Default)]
pub(super) struct AccessLog {
    /// Those before the first frame, when no recording can have begun yet.
    pub at_launch: Vec<(PathBuf, DiskOutcome)>,
    recent: BTreeMap<Moment, Answer>,
    /// The frame whose `writes` are counted, and how many restores came before it.
    frame: (u64, u64),
    writes: u32,
}

impl AccessLog {
    fn moment(&mut self, world: &World, name: &str, write: Option<u64>) -> Moment {
        let frame = (world.current_frame(), world.saving.replacements);
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.writes = 0;
        }
        self.writes += u32::from(write.is_some());
        (frame.0, self.writes, write.map_or_else(|| name.into(), |hash| format!("{name} {hash}")))
    }

    fn forget_from(&mut self, frame: u64, writes: u32) {
        self.recent.split_off(&(frame, writes, String::new()));
    }

    /// Keeps a write that has been done in the background. Unless an earlier run of its frame wrote
    /// the same, what has been read of that file since is forgotten.
    pub fn end_write(&mut self, (frame, writes): WriteMoment, target: &Target, hash: u64) {
        let moment = (frame, writes, format!("{} {hash}", target.access()));
        if !self.recent.contains_key(&moment) {
            let path = target.path().display().to_string();
            let concerns =
                |name: &str| name.split(' ').nth(1).map_or(!target.is_resource(), |it| it == path);
            self.recent.retain(|it, _| (it.0, it.1) < (frame, writes) || !concerns(&it.2));
            self.keep(moment, &Ok(Rc::default()));
        }
    }

    fn keep(&mut self, moment: Moment, answer: &Answer) {
        // A menu that asks in every frame gets the same bytes, which are then kept once.
        let mut latest = self.recent.values().rev().take(16).flatten();
        let known = latest.find(|it| Some(*it) == answer.as_ref().ok()).cloned();
        let is_new = known.is_none();
        self.recent.insert(moment, known.map_or_else(|| answer.clone(), Ok));
        let share = |bytes: &Rc<[u8]>| bytes.len() / Rc::strong_count(bytes);
        let mut bytes = if is_new { self.recent.values().flatten().map(share).sum() } else { 0 };
        while bytes > MAX_RECENT_BYTES || self.recent.len() > MAX_RECENT {
            let Some((_, oldest)) = self.recent.pop_first() else { break };
            bytes = usize::saturating_sub(bytes, oldest.as_ref().map_or(0, share));
        }
    }
}

impl World {
    /// What the save folder has at `path`.
    pub(super) fn find_copy(
        &self,
        requester: Requester,
        path: &Path,
        extent: Extent,
    ) -> Result<Option<Found>> {
        self.finish_writes_to(path);
        let is_load = matches!(extent, Extent::Whole);
        let find = |folder: &Path| {
            let path = folder.join(path);
            if is_load {
                // It may find damage that has come since the last list.
                self.saving.files.checked.forget(&path);
            }
            Ok(Vec::from_iter(copies::find(&path, extent)))
        };
        let verb = if is_load { "$load" } else { "$peek" };
        Ok(self.read_folder(requester, &format!("{verb} {}", path.display()), find)?.pop())
    }

    /// Writes a file of `label` and the section `body` to the save folder, with the present time.
    pub(super) fn write_copy(
        &self,
        requester: Requester,
        target: &Target,
        (label, body): (Label, &[u8]),
        may_replace: impl Fn(&[u8]) -> Result,
    ) -> Result {
        self.write_target(requester, (target, hash_of(&label, body)), |path| {
            copies::write(path, &save_file::encode(&stamped(label), body)?, may_replace)
        })
    }

    /// What `read` finds in the save folder. `name` tells the access from others in a recording.
    pub(super) fn read_folder(
        &self,
        requester: Requester,
        name: &str,
        read: impl FnOnce(&Path) -> Result<Vec<Found>>,
    ) -> Result<Vec<Found>> {
        self.access(requester, name, None, read)
    }

    /// Has `write` change the target's file. `hash` is of what it writes.
    pub(super) fn write_target(
        &self,
        requester: Requester,
        (target, hash): (&Target, u64),
        write: impl FnOnce(&Path) -> Result,
    ) -> Result {
        self.finish_writes_to(&target.path());
        let write = |folder: &Path| write(&folder.join(target.path())).map(|()| Vec::new());
        self.access(requester, &target.access(), Some(hash), write).map(drop)
    }

    /// The folder for a write in the background, and the moment for [`AccessLog::end_write`].
    pub(super) fn begin_access(&self) -> Result<(PathBuf, Option<WriteMoment>)> {
        let files = &self.saving.files;
        let folder = files.folder().ok_or_else(no_save_folder)?;
        if let Some(sandbox) = files.active_sandbox() {
            return Ok((sandbox.slots_folder()?, None));
        }
        let log = &mut *files.log.borrow_mut();
        let (frame, writes, _) = log.moment(self, "", Some(0));
        if !self.is_resimulating() {
            log.forget_from(frame, writes);
        }
        Ok((folder.to_owned(), Some((frame, writes))))
    }

    fn access(
        &self,
        requester: Requester,
        name: &str,
        write: Option<u64>,
        act: impl FnOnce(&Path) -> Result<Vec<Found>>,
    ) -> Result<Vec<Found>> {
        let files = &self.saving.files;
        let folder = files.folder().ok_or_else(no_save_folder)?;
        if requester == Requester::Host {
            return act(folder);
        }
        let act = |folder: &Path| {
            let bytes = rmp_serde::to_vec(&act(folder)?);
            bytes.map(Rc::from).map_err(|it| Error::new(Code::NOT_CAPTURED, it.to_string()))
        };
        let answer = match files.active_sandbox() {
            Some(sandbox) => match sandbox.recorded(self.frames_replayed(), name.as_ref()) {
                // The replay keeps what it saves, for a load that the recording had no room for.
                Some(Ok(_)) if write.is_some() => sandbox.slots_folder().and_then(|it| act(&it)),
                Some(recorded) => recorded,
                None => sandbox.slots_folder().and_then(|it| act(&it)),
            },
            None => self.access_or_recall(name, write, || act(folder)),
        };
        let outcome = answer.clone().map_or_else(DiskOutcome::ReadFailed, DiskOutcome::Read);
        if self.time().frame_count() == 0 {
            files.log.borrow_mut().at_launch.push((name.into(), outcome.clone()));
        }
        files.observe(name.as_ref(), outcome);
        rmp_serde::from_slice(&answer?).map_err(|error| SAVE_GAME.damaged(error))
    }

    /// A frame that runs again reads what it read before, up to a write that differs from before.
    fn access_or_recall(
        &self,
        name: &str,
        write: Option<u64>,
        act: impl FnOnce() -> Answer,
    ) -> Answer {
        let log = &mut *self.saving.files.log.borrow_mut();
        let moment = log.moment(self, name, write);
        match (log.recent.get(&moment).filter(|_| self.is_resimulating()), write) {
            (Some(answer), None) => return answer.clone(),
            (None, Some(_)) => log.forget_from(moment.0, moment.1),
            _ if !self.is_resimulating() => log.forget_from(moment.0.saturating_add(1), 0),
            _ => {}
        }
        let answer = act();
        log.keep(moment, &answer);
        answer
    }
}

/// A hash of what a file holds, without its time.
pub(super) fn hash_of(label: &Label, body: &[u8]) -> u64 {
    xxh3_64_with_seed(body, label.summary.stable_hash())
}

/// The label with the present time.
pub(super) fn stamped(label: Label) -> Label {
    let now = clock::since_epoch();
    Label { time: Some((now.as_secs(), now.subsec_nanos())), ..label }
}

fn no_save_folder() -> Error {
    let message = "slots and saved resources need a folder of the game's own; add \
                   `.save_folder(\"My Game\")` to the app's builder";
    Error::new(Code::NO_SAVE_FOLDER, message)
}
