//! One resource in a file of its own, for progress that outlasts a run.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::copies::Extent;
use super::file_names::{file_name, shortened};
use super::game::log_change;
use super::save_file::{self, Label};
use super::target::Target;
use super::{LoadPolicy, LoadReport, detached};
use crate::capture::{Change, Data, load_by_serde, save_by_serde};
use crate::kernel::save::state::{Obstacle, ValueType, field_obstacles};
use crate::kernel::world::SurvivingSignals;
use crate::{App, Code, Error, Requester, Resource, Result, World};

#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(rename = "type")]
    type_name: String,
    version: u32,
    fields: Data,
}

pub(super) fn path_of(name: &str) -> PathBuf {
    format!("resources/{}", file_name(name)).into()
}

pub(super) fn describe(name: &str) -> String {
    format!("the saved resource {:?}", shortened(name))
}

impl World {
    /// Writes the world's `T`, as it is now, to the [save folder](crate::AppBuilder::save_folder)
    /// under any `name`, and keeps the previous save of that name.
    ///
    /// In a frame of a game that [saves in the background](crate::AppBuilder::background_saves), it
    /// does not wait for the disk. An error of the file then comes as a
    /// [`SaveFailed`](super::SaveEvent::SaveFailed).
    ///
    /// ```
    /// use ignifx::prelude::*;
    ///
    /// #[resource(survives_restore)] // so that loading a slot takes no record away
    /// struct Records {
    ///     best: u32,
    /// }
    ///
    /// # let folder = std::env::temp_dir().join(format!("ignifx-records-{}", std::process::id()));
    /// let game = || {
    ///     let builder = App::builder().save_folder(&folder);
    ///     builder.setup(|world| world.load_resource::<Records>("records").map(drop)).build()
    /// };
    /// let mut app = game()?;
    /// app.world_mut().resource_mut::<Records>().best = 70;
    /// app.world_mut().save_resource::<Records>("records")?;
    /// assert_eq!(game()?.world().resource::<Records>().best, 70);
    /// # std::fs::remove_dir_all(folder).unwrap();
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    ///
    /// # Errors
    /// IGX-2816 if the game has no save folder, IGX-2800 if a field cannot be captured, and IGX-2304
    /// if the file cannot be written. What a later build (IGX-2803), another game (IGX-2809) or
    /// another resource (IGX-2819) has under that name is left as it is.
    pub fn save_resource<T: Resource>(&mut self, name: impl AsRef<str>) -> Result {
        self.save_resource_now(ValueType::of::<T>(T::INFO), name.as_ref(), Requester::Game)
    }

    /// Replaces the world's `T` at once with what [`save_resource`](Self::save_resource) wrote. If
    /// nothing has that name, as in a first run, it gives `None` and changes nothing.
    ///
    /// Its handles of entities, components, scenes, coroutines, tweens and connections name nothing,
    /// since they were another run's. What is connected to its signals stays connected.
    ///
    /// # Errors
    /// As [`App::load_game`]; IGX-2816 if the game has no save folder; and IGX-2819 if it is another
    /// resource that has that name. The resource is then as it was.
    pub fn load_resource<T: Resource>(
        &mut self,
        name: impl AsRef<str>,
    ) -> Result<Option<LoadReport>> {
        self.load_resource_with::<T>(name, LoadPolicy::default())
    }

    /// As [`load_resource`](Self::load_resource), with a policy for what has changed since the save.
    ///
    /// # Errors
    /// As `load_resource`.
    pub fn load_resource_with<T: Resource>(
        &mut self,
        name: impl AsRef<str>,
        policy: LoadPolicy,
    ) -> Result<Option<LoadReport>> {
        self.load_resource_now(ValueType::of::<T>(T::INFO), name.as_ref(), policy, Requester::Game)
    }

    fn save_resource_now(&mut self, of: ValueType, name: &str, requester: Requester) -> Result {
        let saved = self.catch_panics(|world| {
            Obstacle::refuse(&Vec::from_iter(field_obstacles(of, of.saved_name())))?;
            let body = detached::save(world, |saver| {
                let fields = world.any_resource(of).value.save_value(saver)?;
                let (type_name, version) = (of.saved_name().into(), of.info.schema_version);
                save_by_serde(&Saved { type_name, version, fields })
            })?;
            let (game, target) = (world.saving.game_id.clone(), Target::Resource(name.to_owned()));
            let label = Label { name: Some(name.to_owned()), game, ..Label::default() };
            if world.time().in_frame() && world.goes_to_background(&target) {
                return world.begin_resource((&target, of), label, body);
            }
            let body = save_file::section(save_file::RESOURCE, &body)?;
            world
                .write_copy(requester, &target, (label, &body), |old| world.check_resource(of, old))
        });
        saved.map_err(|error| error.at(describe(name)))
    }

    fn load_resource_now(
        &mut self,
        of: ValueType,
        name: &str,
        policy: LoadPolicy,
        requester: Requester,
    ) -> Result<Option<LoadReport>> {
        let Some(found) = self.find_copy(requester, &path_of(name), Extent::Whole)? else {
            return Ok(None);
        };
        let loaded = self.catch_panics(|world| {
            let (body, Saved { version, mut fields, .. }) =
                world.open_resource(of, found.bytes()?)?;
            let (resource, loader) =
                detached::load((&body, policy.tolerance()), world, |_, loader| {
                    loader.owner = Some(of.saved_name().to_owned());
                    SurvivingSignals::keep(loader.world.any_resource(of), &mut fields, loader)?;
                    of.load(version, &fields, loader)
                })?;
            let changes = loader.into_changes();
            world.put_resource(resource);
            Ok(changes)
        });
        let mut report = LoadReport::default();
        report.changes.extend(loaded.map_err(|error| error.at(describe(name)))?);
        report.changes.iter().for_each(log_change);
        found.report(&describe(name), &mut report.changes);
        Ok(Some(report))
    }

    /// Refuses to save an `of` over a file that this build could not take for one.
    pub(super) fn check_resource(&self, of: ValueType, old: &[u8]) -> Result {
        self.open_resource(of, old).map(drop)
    }

    /// The body of `file` and the resource in it, if this build may take that for an `of`.
    fn open_resource(&self, of: ValueType, file: &[u8]) -> Result<(Data, Saved)> {
        self.check_label(&save_file::label(file)?)?;
        let body = save_file::decode(file, save_file::RESOURCE)?;
        let saved: Saved = load_by_serde(detached::value(&body))?;
        // A type that the game no longer has is this one, renamed.
        if let Some(other) = self.resource_named(&saved.type_name)
            && other.rust_type != of.rust_type
            && saved.type_name != of.saved_name()
        {
            let (theirs, ours) = (other.info.name, of.info.name);
            let message = format!("it is a `{theirs}`, so give `{ours}` a name of its own");
            return Err(Error::new(Code::OTHER_RESOURCE, message));
        }
        of.info.check_saved_version(saved.version)?;
        Ok((body, saved))
    }
}

impl World {
    /// What loading a file of `save_resource` would report. `None` if the game lacks its type.
    pub(super) fn try_resource(
        &self,
        file: &[u8],
        policy: LoadPolicy,
    ) -> Result<Option<Vec<Change>>> {
        let saved: Saved =
            load_by_serde(detached::value(&save_file::decode(file, save_file::RESOURCE)?))?;
        let Some(of) = self.resource_named(&saved.type_name) else { return Ok(None) };
        let (body, Saved { version, fields, .. }) = self.open_resource(of, file)?;
        let (_, loader) = detached::load((&body, policy.tolerance()), self, |_, loader| {
            loader.owner = Some(of.saved_name().to_owned());
            of.load(version, &fields, loader)
        })?;
        Ok(Some(loader.into_changes()))
    }
}

impl App {
    /// As [`World::save_resource`]. It writes the player's own file, in a replay too.
    ///
    /// # Errors
    /// As `World::save_resource`.
    pub fn save_resource<T: Resource>(&mut self, name: impl AsRef<str>) -> Result {
        let of = ValueType::of::<T>(T::INFO);
        self.between_frames(|world| world.save_resource_now(of, name.as_ref(), Requester::Host))
    }

    /// As [`World::load_resource`], but no recording holds what it reads. A game loads its own
    /// progress in a [`setup`](crate::AppBuilder::setup) or a callback.
    ///
    /// # Errors
    /// As `World::load_resource`.
    pub fn load_resource<T: Resource>(
        &mut self,
        name: impl AsRef<str>,
    ) -> Result<Option<LoadReport>> {
        let (of, policy) = (ValueType::of::<T>(T::INFO), LoadPolicy::default());
        self.between_frames(|it| it.load_resource_now(of, name.as_ref(), policy, Requester::Host))
    }
}
