//! Brings a game up to date with its levels and prefabs, by a three-way merge of each old file, the
//! new one and the world. A load and a hot reload both use it.
//!
//! It goes in two stages. [`World::start_merge`] sets values and builds what is new, and runs no
//! callback, so `on_restored` can come next and see the new values. [`Merge::finish`] does the rest.

mod adopt;
mod base;
mod defaults;
mod fields;
mod gains;
mod instance;
mod latest;
mod matching;
mod pairing;
mod rebase;
mod removal;
mod summary;
mod values;

use std::rc::Rc;

use ignifx_format::address::fold;
use ignifx_format::scene::Bundle;
use rustc_hash::{FxHashMap, FxHashSet};

use self::adopt::Namesakes;
pub(super) use self::base::{Files, Level, Text, hash_of};
pub(in crate::kernel) use self::defaults::{OldDefaults, SavedDefaults};
use self::fields::Step;
use self::instance::{Instance, Revision};
use self::latest::Latest;
pub(in crate::kernel) use self::latest::UsedFiles;
pub(super) use self::latest::instantiated;
use self::matching::Counterparts;
use self::removal::Lost;
use self::summary::Summary;
pub(in crate::kernel) use self::summary::{is_refusal, not_merged};
use super::build::Added;
use super::plan::Handles;
use super::problem::{log, with_problems};
use super::state::{Build, SceneRecord};
use super::{Problem, read};
use crate::capture::{Change, ChangeKind, impossible};
use crate::kernel::handle::{Entity, Handle};
use crate::{Error, Result, Scene, World};

/// A merge whose callbacks have still to run.
#[derive(Default)]
#[must_use]
pub(in crate::kernel) struct Merge {
    defaults: OldDefaults,
    made: Vec<Entity>,
    added: Added,
    steps: Vec<Step>,
    lost: Vec<Lost>,
    summary: Summary,
    /// The levels whose `settings` have changed.
    settings: Vec<Change>,
    /// How many levels and prefabs were looked at.
    files: usize,
}

/// What a merge has done.
pub(in crate::kernel) struct Merged {
    pub changes: Vec<Change>,
    /// The files that stay as they were, and why.
    pub failures: Vec<(Rc<str>, Error)>,
    /// How many values, entities and components have been changed, added or removed.
    pub count: usize,
    /// Whether anything in the world has come from the files that were asked about.
    pub is_used: bool,
}

impl Merge {
    /// Whether the world may differ from what it was, once this is finished.
    pub fn has_effect(&self) -> bool {
        self.summary.count() + self.lost.len() + self.settings.len() > 0
    }

    pub fn finish(mut self, world: &mut World) -> Merged {
        // A callback may have destroyed what a later step concerns.
        self.steps.into_iter().for_each(|step| _ = step.take(world));
        self.made.retain(|it| world.is_alive(*it));
        world.announce_build(&self.made, self.added);
        world.remove_lost(self.lost, &mut self.summary);
        let count = self.summary.count() + self.settings.len();
        let changes = [self.settings, self.summary.changes(world)].concat();
        Merged { changes, failures: self.summary.failures, count, is_used: self.files > 0 }
    }
}

impl World {
    /// Merges every level and instance, or `only` those that are built from that address.
    pub(in crate::kernel) fn start_merge(
        &mut self,
        defaults: OldDefaults,
        only: Option<&str>,
    ) -> Merge {
        let mut merge = Merge { defaults, ..Merge::default() };
        let wanted = only.map(fold);
        let nests = |files: &Files| {
            wanted.as_ref().is_none_or(|wanted| files.prefabs.keys().any(|it| fold(it) == *wanted))
        };
        let builds = self.builds_by_plan();
        for builds in &builds {
            let plan = &builds[0].plan;
            let (Some(address), files) = (instantiated(&plan.bundle), Files::of(&plan.bundle))
            else {
                continue;
            };
            if nests(&files) {
                self.merge_file(&mut merge, address, |it, merge| {
                    it.merge_instances(merge, address, &files, builds)
                });
            }
        }
        for (scene, record) in self.scene_state.files.clone() {
            if self.check_scene_open(scene).is_err()
                || self.scene_state.pending.contains_key(&scene)
            {
                continue;
            }
            let level = self.scene_state.levels.borrow().get(&scene).cloned();
            match level.or_else(|| self.base_from_build(scene, &record, &builds)) {
                Some(level)
                    if nests(&level.files)
                        || only.is_some_and(|it| self.scene_is_built_from(scene, it)) =>
                {
                    let name = &level.files.root.name;
                    self.merge_file(&mut merge, name, |it, merge| {
                        it.merge_level(merge, scene, &record, &level)
                    });
                }
                None if only.is_none() => {
                    _ = self.catch_panics(|it| it.base_from_file(scene, Namesakes::LeftOut))
                }
                _ => {}
            }
        }
        merge
    }

    fn merge_file(
        &mut self,
        merge: &mut Merge,
        name: &str,
        run: impl FnOnce(&mut World, &mut Merge) -> Result,
    ) {
        merge.files += 1;
        if let Err(error) = self.catch_panics(|world| run(world, merge)) {
            merge.summary.fail(&name.into(), error);
        }
    }

    /// The builds that have a living entity, in the order of the first of those.
    fn builds_by_plan(&self) -> Vec<Vec<Rc<Build>>> {
        let (mut groups, mut places) = (Vec::<Vec<_>>::new(), FxHashMap::default());
        let mut seen = FxHashSet::default();
        for (build, index) in self.scene_state.origins.iter().flatten() {
            if self.is_alive(build.handles.entities[*index as usize])
                && seen.insert(Rc::as_ptr(build))
            {
                let place = *places.entry(Rc::as_ptr(&build.plan)).or_insert(groups.len());
                groups.resize_with(groups.len().max(place + 1), Vec::new);
                groups[place].push(build.clone());
            }
        }
        groups
    }

    fn merge_instances(
        &mut self,
        merge: &mut Merge,
        address: &str,
        files: &Files,
        builds: &[Rc<Build>],
    ) -> Result {
        let latest = self.latest_instance(address, files)?;
        if latest.is_none() && merge.defaults.is_empty() {
            return Ok(());
        }
        // A cached plan may be for types that have been replaced since.
        let (revision, _) = self.revise(address, &builds[0].plan.bundle, latest)?;
        for build in builds {
            let mut old = build.handles.clone();
            // A level has taken over those that were saved into its file.
            let is_taken =
                |it: Entity| self.file_origin(it).is_none_or(|it| !Rc::ptr_eq(it.build, build));
            let nothing = Entity(Handle::DANGLING);
            old.entities
                .iter_mut()
                .filter(|it| self.is_alive(**it) && is_taken(**it))
                .for_each(|it| *it = nothing);
            Instance::new((self, merge), &revision, &old, None).run()?;
        }
        Ok(())
    }

    fn merge_level(
        &mut self,
        merge: &mut Merge,
        scene: Scene,
        record: &SceneRecord,
        level: &Level,
    ) -> Result {
        let latest = self.latest_level(record, &level.files)?;
        if latest.is_none() && merge.defaults.is_empty() {
            return Ok(());
        }
        let (revision, warnings) =
            self.revise(&level.files.root.name, &level.files.parse()?, latest)?;
        let Handles { entities, components } = &level.handles;
        if (entities.len(), components.len())
            != (revision.old.entities.len(), revision.old.components.len())
        {
            return Err(impossible("a level that does not fit its file"));
        }
        let handles = Instance::new((self, merge), &revision, &level.handles, Some(scene)).run()?;
        let revised = record.revised(&revision.new, warnings);
        let settings = |it: &SceneRecord| it.get("settings").map(ignifx_format::Data::from);
        if settings(record) != settings(&revised) {
            let message = format!("{}: `settings` takes its new value", revision.file);
            merge.settings.push(Change { kind: ChangeKind::ValueUpdated, owner: None, message });
        }
        self.scene_state.files.insert(scene, Rc::new(revised));
        self.set_base(scene, &revision.new, handles);
        Ok(())
    }

    /// Compiles both versions. With no `latest`, only defaults have changed.
    fn revise(&self, file: &str, old: &Bundle, latest: Latest) -> Result<(Revision, Vec<Problem>)> {
        let (old_plan, mut assets) = read::compile_saved(self, old)?;
        let (bundle, mut warnings) = latest.unwrap_or_else(|| (old.clone(), Vec::new()));
        let keep_unknown =
            self.scene_state.keep_unknown || old_plan.components.iter().any(|it| it.kind.is_none());
        let ((new, held), more) =
            with_problems(|it| Some(read::compile(self, &bundle, keep_unknown, it)))?;
        assets.extend(held);
        warnings.extend(more);
        log(&warnings);
        let counterparts = Counterparts::of([&old_plan, &new]);
        let (old, new) = (Rc::new(old_plan), Rc::new(new));
        Ok((Revision { file: file.into(), old, new, counterparts, _assets: assets }, warnings))
    }
}
