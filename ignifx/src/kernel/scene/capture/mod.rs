//! What a world remembers of its scene files, in snapshots and save games.

mod library;

use std::collections::BTreeMap;
use std::rc::Rc;

use ignifx_format::{Json, Source};
use rustc_hash::FxHashMap;

use self::library::{Library, LibraryBuilder};
use super::plan::{Handles, Plan};
use super::problem::with_problems;
use super::state::{Build, Origins, PendingLoad, SceneRecord, TakenUids};
use super::{LoadOptions, read};
use crate::assets::AnyAsset;
use crate::capture::{Capture, ChangeKind, Data, Loader, Saver};
use crate::kernel::subsystem::CaptureReport;
use crate::{
    Code, ComponentId, Entity, Error, RestoreCause, Result, Scene, Subject, Subsystem, Uid, World,
};

#[derive(Clone, Default)]
pub(in crate::kernel) struct Scenes {
    files: BTreeMap<Scene, Rc<SceneRecord>>,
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
        state.taken_uids = saved.taken_uids;
        if cause == RestoreCause::Reload {
            state.prefabs.clear();
        }
        Ok(())
    }
}

fn entity_at((build, index): &(Rc<Build>, u32)) -> Entity {
    build.handles.entities[*index as usize]
}

#[derive(Capture)]
struct SavedScenes {
    library: Library,
    loaded: Vec<SavedFile>,
    pending: Vec<SavedLoad>,
    builds: Vec<SavedBuild>,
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
        SavedScenes { library: builder.library, loaded: loaded.collect(), pending, builds }
            .save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let SavedScenes { library, loaded, pending, builds } = SavedScenes::load(data, loader)?;
        let (world, mut plans) = (loader.world, FxHashMap::default());
        let mut plan_of = |document| {
            plans.entry(document).or_insert_with(|| compile(world, &library, document)).clone()
        };
        let mut scenes = Self::default();
        for SavedFile { scene, address, path, header, taken_uids } in loaded {
            if !taken_uids.is_empty() {
                scenes.taken_uids.insert(scene, Rc::new(TakenUids::new(taken_uids)));
            }
            let source = Source::new("a saved scene", header);
            let (header, _) = with_problems(|problems| Json::parse(source, problems))?;
            let file = path.map(Into::into);
            let record = SceneRecord { address, file, ..SceneRecord::of(header.root()) };
            scenes.files.insert(scene, Rc::new(record));
        }
        loader.lent().inspect(|&files| scenes.files.clone_from(files));
        for SavedLoad { scene, document, options } in pending {
            let (plan, _assets) = plan_of(document)?;
            scenes.pending.insert(scene, PendingLoad { plan, options, _assets });
        }
        for saved in builds {
            match plan_of(saved.document) {
                Ok((plan, _)) => scenes.members.extend(saved.into_members(plan)?),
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

fn compile(
    world: &World,
    library: &Library,
    document: usize,
) -> Result<(Rc<Plan>, Rc<[AnyAsset]>)> {
    let bundle = library.read(document)?;
    let ((plan, assets), _) = with_problems(|it| Some(read::compile(world, &bundle, true, it)))?;
    Ok((Rc::new(plan), assets.into()))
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
