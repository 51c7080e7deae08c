//! Save games under a player's own names.

use std::path::{Path, PathBuf};

use super::copies::{self, Extent};
use super::file_names::{file_name, shortened};
use super::requests::Request;
use super::save_file::{self, Label};
use super::target::Target;
use super::{LoadPolicy, LoadReport, SaveSlot, detached};
use crate::capture::{Capture, Data};
use crate::{App, Code, Error, Requester, Result, World};

const FOLDER: &str = "slots";

/// The slot's file within the save folder, written alike on every system.
pub(super) fn path_of(name: &str) -> PathBuf {
    format!("{FOLDER}/{}", file_name(name)).into()
}

/// What messages call it.
pub(super) fn describe(name: &str) -> String {
    format!("the slot {:?}", shortened(name))
}

impl World {
    /// Saves the game in a slot as this frame leaves it, and keeps the slot's previous save. A
    /// [`SaveEvent`](super::SaveEvent) follows once it is on disk. The game needs a
    /// [save folder](crate::AppBuilder::save_folder).
    ///
    /// `name` may be any text, and names that differ at all are different slots. `summary` is what a
    /// menu [shows](SaveSlot::summary) without loading the game, or `()`.
    pub fn save_slot(&mut self, name: impl Into<String>, summary: impl Capture) {
        let summary = self.save_summary(&summary);
        self.saving.requests.push(Request::Write(Target::Slot(name.into()), summary));
    }

    /// Loads a slot when this frame ends. If its newest save is damaged, the previous one is loaded,
    /// and the report says so. A [`SaveEvent`](super::SaveEvent) follows.
    pub fn load_slot(&mut self, name: impl Into<String>) {
        self.load_slot_with(name, LoadPolicy::default());
    }

    /// As [`load_slot`](Self::load_slot), with a policy for what has changed since the save.
    pub fn load_slot_with(&mut self, name: impl Into<String>, policy: LoadPolicy) {
        self.saving.requests.push(Request::LoadSlot(name.into(), policy));
    }

    /// Deletes a slot and its previous save when this frame ends, in turn with the frame's saves and
    /// loads. A [`SaveEvent`](super::SaveEvent) follows.
    pub fn delete_slot(&mut self, name: impl Into<String>) {
        self.saving.requests.push(Request::Write(Target::Deletion(name.into()), Ok(Data::Null)));
    }

    /// The game's slots, newest first. A file is checked for damage when it is first listed, and after
    /// that only its label is read.
    ///
    /// # Errors
    /// IGX-2816 if the game has no save folder, and IGX-2807 if that cannot be read.
    pub fn slots(&self) -> Result<Vec<SaveSlot>> {
        self.list_slots(Requester::Game)
    }

    /// The slot of this name, if there is one. Only its label is read, so damage past that goes unseen.
    ///
    /// # Errors
    /// IGX-2816 if the game has no save folder.
    pub fn peek_slot(&self, name: impl AsRef<str>) -> Result<Option<SaveSlot>> {
        self.find_slot(name.as_ref(), Requester::Game)
    }

    /// Whether there is a slot of this name, even one that cannot be loaded.
    pub fn has_slot(&self, name: impl AsRef<str>) -> bool {
        matches!(self.peek_slot(name), Ok(Some(_)))
    }

    fn list_slots(&self, requester: Requester) -> Result<Vec<SaveSlot>> {
        self.finish_writes_to(FOLDER.as_ref());
        let list = |it: &Path| copies::list(&it.join(FOLDER), &self.saving.files.checked);
        let found = self.read_folder(requester, "$list", list)?;
        let mut slots = Vec::from_iter(found.iter().filter_map(|it| SaveSlot::of(it, self)));
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.time));
        Ok(slots)
    }

    fn find_slot(&self, name: &str, requester: Requester) -> Result<Option<SaveSlot>> {
        let found = self.find_copy(requester, &path_of(name), Extent::Label)?;
        Ok(found.and_then(|it| SaveSlot::of(&it, self)))
    }

    fn save_summary(&mut self, summary: &impl Capture) -> Result<Data> {
        let saved = self.catch_panics(|world| detached::save(world, |saver| summary.save(saver)));
        saved.map_err(|error| error.at("its summary"))
    }

    pub(super) fn save_slot_now(
        &mut self,
        name: &str,
        summary: Result<Data>,
        requester: Requester,
    ) -> Result {
        let saved = summary.and_then(|summary| {
            let body = self.save_body(self.saved_seconds())?;
            let label = Label { name: Some(name.to_owned()), summary, ..self.label_for(&body) };
            let body = save_file::section(save_file::GAME, &body)?;
            let target = Target::Slot(name.to_owned());
            self.write_copy(requester, &target, (label, &body), |old| self.check_slot(old))
        });
        saved.map_err(|error| error.at(describe(name)))
    }

    /// Refuses to save over a file, or the start of one, that is another game's or a later build's.
    pub(super) fn check_slot(&self, old: &[u8]) -> Result {
        self.check_label(&save_file::label(old)?)
    }

    pub(super) fn load_slot_now(
        &mut self,
        name: &str,
        policy: LoadPolicy,
        requester: Requester,
    ) -> Result<LoadReport> {
        let what = describe(name);
        let Some(found) = self.find_copy(requester, &path_of(name), Extent::Whole)? else {
            return Err(Error::new(Code::NO_SUCH_SLOT, format!("nothing is saved in {what}")));
        };
        let loaded = found.bytes().and_then(|it| self.load_bytes_now(it, policy, requester));
        let mut report = loaded.map_err(|error| error.at(&what))?;
        found.report(&what, &mut report.changes);
        Ok(report)
    }

    pub(super) fn delete_slot_now(&self, name: &str, requester: Requester) -> Result {
        let delete = |path: &Path| self.check_deletable(path).and_then(|()| copies::delete(path));
        let deleted = self.write_target(requester, (&Target::Deletion(name.into()), 0), delete);
        deleted.map_err(|error| error.at(describe(name)))
    }

    pub(super) fn check_deletable(&self, path: &Path) -> Result {
        let found = copies::find(path, Extent::Label);
        let game = found.and_then(|it| save_file::label(it.bytes().ok()?).ok()?.game);
        self.check_game_id(game.as_deref(), "save game")
    }
}

crate::kernel::world::forward! {
    fn save_slot(name: impl Into<String>, summary: impl Capture);
    fn load_slot(name: impl Into<String>);
    fn load_slot_with(name: impl Into<String>, policy: LoadPolicy);
    fn delete_slot(name: impl Into<String>);
}

impl App {
    /// As [`World::save_slot`], at once.
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// # let folder = std::env::temp_dir().join(format!("ignifx-slots-{}", std::process::id()));
    /// let mut app = App::builder().save_folder(&folder).build()?;
    /// app.save_slot("Before the boss?", ("Cellar", 3_u32))?;
    ///
    /// let newest = app.slots()?.remove(0);
    /// assert_eq!(newest.summary::<(String, u32)>(app.world())?, ("Cellar".into(), 3));
    /// app.load_slot(&newest.name)?;
    /// # std::fs::remove_dir_all(folder).unwrap();
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`save_game`](Self::save_game); IGX-2816 if the game has no save folder; IGX-2818 if the
    /// summary is too large; and IGX-2803 or IGX-2809 if the slot is a later build's or another
    /// game's, which is left as it is.
    pub fn save_slot(&mut self, name: impl AsRef<str>, summary: impl Capture) -> Result {
        self.between_frames(|world| {
            let summary = world.save_summary(&summary);
            world.save_slot_now(name.as_ref(), summary, Requester::Host)
        })
    }

    /// As [`World::load_slot`], at once.
    ///
    /// # Errors
    /// As [`load_game`](Self::load_game); IGX-2816 if the game has no save folder; and IGX-2817 if
    /// there is no such slot.
    pub fn load_slot(&mut self, name: impl AsRef<str>) -> Result<LoadReport> {
        self.load_slot_with(name, LoadPolicy::default())
    }

    /// As [`load_slot`](Self::load_slot), with a policy for what has changed since the save.
    ///
    /// # Errors
    /// As `load_slot`.
    pub fn load_slot_with(
        &mut self,
        name: impl AsRef<str>,
        policy: LoadPolicy,
    ) -> Result<LoadReport> {
        self.replacing(|world| world.load_slot_now(name.as_ref(), policy, Requester::Host))
    }

    /// As [`World::delete_slot`], at once. It is no error if there is no such slot.
    ///
    /// # Errors
    /// IGX-2816 if the game has no save folder, IGX-2809 if the slot is another game's, and IGX-2304
    /// if a file cannot be removed.
    pub fn delete_slot(&mut self, name: impl AsRef<str>) -> Result {
        self.between_frames(|world| world.delete_slot_now(name.as_ref(), Requester::Host))
    }

    /// As [`World::slots`]. These are the player's own, in a replay too.
    ///
    /// # Errors
    /// As `World::slots`.
    pub fn slots(&self) -> Result<Vec<SaveSlot>> {
        self.world.list_slots(Requester::Host)
    }

    /// As [`World::peek_slot`].
    ///
    /// # Errors
    /// As `World::peek_slot`.
    pub fn peek_slot(&self, name: impl AsRef<str>) -> Result<Option<SaveSlot>> {
        self.world.find_slot(name.as_ref(), Requester::Host)
    }

    /// As [`World::has_slot`].
    pub fn has_slot(&self, name: impl AsRef<str>) -> bool {
        matches!(self.peek_slot(name), Ok(Some(_)))
    }
}
