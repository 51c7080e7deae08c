//! What a world remembers of its scene files, in snapshots and save games.

mod deleted_types;
mod levels;
mod library;

use std::collections::BTreeMap;
use std::rc::Rc;

use ignifx_format::scene::Bundle;
use ignifx_format::{Json, Source};
use rustc_hash::FxHashMap;

pub(in crate::kernel) use self::deleted_types::is_deleted_type;
use self::levels::SavedLevels;
use self::library::{Library, LibraryBuilder};
use super::merge::{Files, Level, UsedFiles, hash_of, not_merged};
use super::plan::{Handles, Plan};
use super::problem::{log, with_problems};
use super::state::{Build, Origins, PendingLoad, SceneRecord, TakenUids};
use super::{LoadOptions, Problem, read};
use crate::capture::{Capture, ChangeKind, Copier, Data, Items, Loader, Saver};
use crate::kernel::subsystem::CaptureReport;
use crate::{
    Code, ComponentId, Entity, Error, RestoreCause, Result, Scene, Subject, Subsystem, Uid, World,
};

#[derive(Clone, Default)]
pub(in crate::kernel) struct Scenes {
    files: BTreeMap<Scene, Rc<SceneRecord>>,
    levels: BTreeMap<Scene, Rc<Level>>,
    taken_uids: BTreeMap<Scene, Rc<TakenUids>>,
    pending: BTreeMap<Scene, PendingLoad>,
    /// Each build, with the places in it of the entities that it is the origin of.
    members: Vec<(Rc<Build>, u32)>,
}

impl Subsystem for super::SceneState {
    const NAME: &'static str = "scenes";
    type State = Scenes;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Scenes> {
        let state = &world.scene_state;
        let exists = |it: &&(Rc<Build>, u32)| world.name(entity_at(it)).is_some();
        let members = state.origins.iter().flatten().filter(exists).cloned().collect();
        Ok(Scenes {
            files: state.files.clone(),
            levels: state.levels.borrow().clone(),
            taken_uids: state.taken_uids.clone(),
            pending: state.pending.clone(),
            members,
        })
    }

    fn restore(saved: Scenes, world: &mut World, cause: RestoreCause) -> Result {
        let mut origins = Origins::new();
        for member in saved.members.into_iter().filter(|it| world.name(entity_at(it)).is_some()) {
            let slot = entity_at(&member).index();
            origins.resize(origins.len().max(slot + 1), None);
            origins[slot] = Some(member);
        }
        let mut pending = saved.pending;
        pending.retain(|&scene, _| world.check_scene_open(scene).is_ok());
        let state = &mut world.scene_state;
        (state.files, state.pending, state.origins) = (saved.files, pending, origins);
        (state.levels, state.taken_uids) = (saved.levels.into(), saved.taken_uids);
        if cause == RestoreCause::Reload {
            state.prefabs.clear();
        }
        Ok(())
    }
}

fn entity_at((build, index): &(Rc<Build>, u32)) -> Entity {
    build.handles.entities[*index as usize]
}

/// In the order of their entities' slots.
struct Members;

impl Items for Members {
    type Ref<'a> = &'a Self::Owned;
    type Owned = (Rc<Build>, u32);

    const IS_SORTED: bool = true;

    fn borrow(member: &Self::Owned) -> &Self::Owned {
        member
    }

    fn copy(member: &Self::Owned, _: &mut Copier) -> Result<Self::Owned> {
        Ok(member.clone())
    }

    fn matches(member: &Self::Owned, copy: &Self::Owned) -> bool {
        Rc::ptr_eq(&member.0, &copy.0) && member.1 == copy.1
    }

    fn order(member: &Self::Owned, copy: &Self::Owned) -> std::cmp::Ordering {
        entity_at(member).index().cmp(&entity_at(copy).index())
    }
}

struct SavedScenes {
    library: Library,
    loaded: Vec<SavedFile>,
    pending: Vec<SavedLoad>,
    builds: Vec<SavedBuild>,
    levels: Option<SavedLevels>,
}

record! {
    SavedScenes {
        library: "library", loaded: "loaded", pending: "pending", builds: "builds";
        optional levels: "levels"
    }
}

struct SavedFile {
    scene: Scene,
    address: Option<String>,
    path: Option<String>,
    header: String,
    taken_uids: Vec<(Subject, Uid)>,
}

record! {
    SavedFile {
        scene: "scene", address: "address", path: "path", header: "header";
        optional taken_uids: "takenUids"
    }
}

impl SavedFile {
    fn record(&self) -> Result<SceneRecord> {
        let source = Source::new("a saved scene", self.header.clone());
        let (header, _) = with_problems(|problems| Json::parse(source, problems))?;
        let (address, file) = (self.address.clone(), self.path.clone().map(Into::into));
        Ok(SceneRecord { address, file, ..SceneRecord::of(header.root()) })
    }
}

#[derive(Capture)]
struct SavedLoad {
    scene: Scene,
    document: usize,
    options: LoadOptions,
}

#[derive(Capture)]
struct SavedBuild {
    document: usize,
    entities: Box<[Entity]>,
    components: Box<[ComponentId]>,
    members: Vec<u32>,
}

impl Capture for Scenes {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline]
    fn __copy_with(&self, copier: &mut crate::capture::Copier) -> Result<Self> {
        let (mut copy, files) = (self.clone(), self.files.len() + self.levels.len());
        copier.count(|| files * 3 * size_of::<(Scene, Rc<Level>)>());
        copier.list::<Members>(&mut copy.members)?;
        Ok(copy)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        if self.files.is_empty() && self.members.is_empty() {
            return Ok(Data::Null);
        }
        // They have the files' warnings, which no save holds.
        saver.lend(|| self.files.clone());
        // Taken uids have no bearing on play, and the hashes in a recording may be without them.
        let taken_uids = Some(&self.taken_uids).filter(|_| !saver.is_for_hashing());
        let loaded = self.files.iter().map(|(&scene, record)| {
            let taken = taken_uids.and_then(|all| all.get(&scene));
            SavedFile {
                scene,
                address: record.address.clone(),
                path: record.file.as_ref().map(|path| path.display().to_string()),
                header: record.header.as_ref().map_or("{}", |it| it.source().text()).to_owned(),
                taken_uids: taken.into_iter().flat_map(|it| it.by_owner.clone()).collect(),
            }
        });
        let mut builder = LibraryBuilder::default();
        let pending = Vec::from_iter(self.pending.iter().map(|(&scene, load)| SavedLoad {
            scene,
            document: builder.add(&load.plan.bundle),
            options: load.options,
        }));
        let (mut builds, mut positions) = (Vec::new(), FxHashMap::default());
        for (build, index) in &self.members {
            let position = *positions.entry(Rc::as_ptr(build)).or_insert_with(|| {
                let Handles { entities, components } = build.handles.clone();
                let document = builder.add(&build.plan.bundle);
                builds.push(SavedBuild { document, entities, components, members: Vec::new() });
                builds.len() - 1
            });
            builds[position].members.push(*index);
        }
        // The bases have no bearing on play either.
        saver.lend(|| self.levels.clone());
        let has_levels = !saver.is_for_hashing() && saver.lent.is_none() && !self.levels.is_empty();
        let levels = has_levels.then(|| SavedLevels::of(&self.levels));
        if !saver.is_for_hashing() && saver.lent.is_none() {
            let used = builder.library.prefab_hashes().chain(self.level_hashes());
            saver.shared::<UsedFiles>().0.extend(used);
        }
        SavedScenes { library: builder.library, loaded: loaded.collect(), pending, builds, levels }
            .save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let SavedScenes { library, loaded, pending, builds, levels } =
            SavedScenes::load(data, loader)?;
        let (world, mut plans) = (loader.world, FxHashMap::default());
        let mut plan_of = |document| {
            let compile = || Ok(Rc::new(read::compile_saved(world, &library.read(document)?)?.0));
            Result::<Rc<Plan>>::clone(plans.entry(document).or_insert_with(compile))
        };
        let mut scenes = Self::default();
        for file in loaded {
            scenes.files.insert(file.scene, Rc::new(file.record()?));
            let SavedFile { scene, taken_uids, .. } = file;
            if !taken_uids.is_empty() {
                scenes.taken_uids.insert(scene, Rc::new(TakenUids::new(taken_uids)));
            }
        }
        loader.lent().inspect(|&files| scenes.files.clone_from(files));
        scenes.levels = levels.map(SavedLevels::into_levels).transpose()?.unwrap_or_default();
        loader.lent().inspect(|&levels| scenes.levels.clone_from(levels));
        for SavedLoad { scene, document, options } in pending {
            let bundle = library.read(document)?;
            let load = match scenes.latest_pending(scene, &bundle, options, loader) {
                Some(load) => load,
                None => compile(world, &bundle, options, true)?.0,
            };
            scenes.pending.insert(scene, load);
        }
        for saved in builds {
            match plan_of(saved.document) {
                Ok(plan) => scenes.members.extend(saved.into_members(plan)?),
                Err(error) => {
                    let message = format!("entities are no longer linked to their file: {error}");
                    loader.note(ChangeKind::Rebuilt, message);
                }
            }
        }
        scenes.members.sort_by_key(|member| entity_at(member).index());
        Ok(scenes)
    }
}

impl Scenes {
    /// The address and hash of each file of the levels, loaded or pending.
    fn level_hashes(&self) -> impl Iterator<Item = (String, u64)> {
        let pending = self.pending.values().map(|it| it.plan.bundle.root.json.source());
        let files = self.levels.values().map(|it| &it.files);
        let texts = files.flat_map(|it| it.prefabs.values().chain([&it.root]));
        let pending = pending.map(|it| (it.name().to_owned(), hash_of(it.text())));
        texts.map(|it| (it.name.clone(), it.hash())).chain(pending)
    }

    /// A scene that has not been built yet needs no merge: it takes its files as they are now.
    fn latest_pending(
        &mut self,
        scene: Scene,
        saved: &Bundle,
        options: LoadOptions,
        loader: &mut Loader,
    ) -> Option<PendingLoad> {
        let record = self.files.get_mut(&scene).filter(|_| loader.tolerance.merges_files)?;
        let (world, name) = (loader.world, saved.root.json.source().name());
        let keep_unknown = options.keep_unknown || world.scene_state.keep_unknown;
        let latest = world.latest_level(record, &Files::of(saved)).transpose()?;
        match latest.and_then(|(bundle, _)| compile(world, &bundle, options, keep_unknown)) {
            Ok((load, warnings)) => {
                log(&warnings);
                *record = Rc::new(record.revised(&load.plan, warnings));
                let message =
                    format!("{name}: it was about to load, and does so from its new file");
                loader.note(ChangeKind::ValueUpdated, message);
                Some(load)
            }
            Err(error) => {
                loader.note(ChangeKind::FileNotMerged, not_merged(name, &error).message);
                None
            }
        }
    }
}

fn compile(
    world: &World,
    bundle: &Bundle,
    options: LoadOptions,
    keep_unknown: bool,
) -> Result<(PendingLoad, Vec<Problem>)> {
    let ((plan, assets), warnings) =
        with_problems(|it| Some(read::compile(world, bundle, keep_unknown, it)))?;
    Ok((PendingLoad { plan: Rc::new(plan), options, _assets: assets.into() }, warnings))
}

impl SavedBuild {
    fn into_members(self, plan: Rc<Plan>) -> Result<impl Iterator<Item = (Rc<Build>, u32)>> {
        let Self { entities, components, members, .. } = self;
        if (entities.len(), components.len()) != (plan.entities.len(), plan.components.len())
            || members.iter().any(|&index| index as usize >= entities.len())
        {
            let name = plan.bundle.root.json.source().name();
            let message = format!("the saved instance of {name} does not fit its file");
            return Err(Error::new(Code::SAVE_MISMATCH, message));
        }
        let build = Rc::new(Build { plan, handles: Handles { entities, components } });
        Ok(members.into_iter().map(move |index| (build.clone(), index)))
    }
}
