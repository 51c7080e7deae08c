//! Decides which entities get an entry, and how the file refers to each entity and component.
//!
//! An entity of an instance is *inside* it, and has no entry, as long as it has the parent that the
//! prefab gave it. One that was moved is written as removed, and again as an entity of its own.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx_format::json::NodeId;
use ignifx_format::scene::{Bundle, Expansion, keys};
use ignifx_format::{Comments, Data, Node, Problems, rules};
use rustc_hash::{FxHashMap, FxHashSet};

use super::comments::carry_entry;
use crate::scene::plan::Plan;
use crate::scene::state::{Build, Origin, TakenUids};
use crate::{ComponentId, Entity, Error, Result, Scene, Subject, Uid, World};

pub(super) struct SceneWriter<'w> {
    pub world: &'w World,
    /// Depth first.
    pub entries: Vec<Entity>,
    /// For each instance, the plan's indices of its root and of what is inside it, depth first.
    pub inside: FxHashMap<Entity, Vec<usize>>,
    pub warnings: RefCell<Vec<Error>>,
    /// What is left of the comments in the entry that is being written.
    pub comments: RefCell<Comments>,
    /// Components of instances that get no entry, since a load adds them again as they are.
    pub implied: FxHashSet<ComponentId>,
    /// The implied components that a reference points at, which need an entry after all.
    referenced: RefCell<Vec<ComponentId>>,
    flatten: bool,
    names: FxHashMap<Subject, Name>,
    /// When only a subtree is written, the scene around it.
    outer_scene: Option<Scene>,
    taken_uids: Option<&'w TakenUids>,
    sources: FxHashMap<*const Plan, &'w PlanSource<'w>>,
}

/// An object in the files that a build came from. Scope 0 is the root file.
#[derive(Clone, Copy)]
pub(super) struct FileNode<'w> {
    pub node: Node<'w>,
    pub origin: Origin<'w>,
    pub scope: u32,
}

#[derive(Clone, Copy)]
enum Name {
    /// Its uid.
    Own,
    /// A path from this instance, to the entity or component at this index of its plan.
    Inside(Entity, usize),
}

/// The expansion of the files of a plan.
pub(in crate::kernel::scene) struct PlanSource<'w> {
    pub expansion: Expansion<'w>,
    /// For each instance in the root file, its entities, root first.
    pub members: FxHashMap<usize, Vec<usize>>,
}

self_cell::self_cell! {
    /// Cached in the plan, so that a question about one instance does not expand the whole level
    /// again.
    pub(in crate::kernel::scene) struct CachedSource {
        owner: Bundle,
        #[covariant]
        dependent: PlanSource,
    }
}

impl<'w> SceneWriter<'w> {
    pub fn new(world: &'w World, roots: Vec<Entity>, flatten: bool) -> Self {
        let (entries, inside, warnings, comments, implied, referenced, names, outer_scene, sources) =
            Default::default();
        let scene = roots.iter().find_map(|root| world.scene_of(*root));
        let taken_uids = scene.and_then(|it| world.scene_state.taken_uids.get(&it)).map(|it| &**it);
        let mut writer = Self {
            world,
            entries,
            inside,
            warnings,
            comments,
            implied,
            referenced,
            flatten,
            names,
            outer_scene,
            taken_uids,
            sources,
        };
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, None)).collect();
        while let Some((entity, inside)) = pending.pop() {
            if world.is_alive(entity) {
                let instance = writer.name_entity(entity, inside);
                pending.extend(writer.children(entity, instance).into_iter().rev());
            }
        }
        writer
    }

    /// A writer for one subtree. The rest of its scene is referred to by uid, even inside
    /// instances.
    pub fn for_subtree(world: &'w World, root: Entity, flatten: bool) -> Self {
        Self { outer_scene: world.scene_of(root), ..Self::new(world, vec![root], flatten) }
    }

    fn naming(&self, subject: Subject) -> Option<Name> {
        self.names.get(&subject).copied().or_else(|| {
            let (world, outer_scene) = (self.world, self.outer_scene?);
            let entity = match subject {
                Subject::Entity(entity) => entity,
                Subject::Component(id) if world.is_destroyed(id) => return None,
                Subject::Component(id) => self.type_id(id).ok().and(world.entity_of(id))?,
            };
            (world.is_alive(entity) && world.scene_of(entity) == Some(outer_scene))
                .then_some(Name::Own)
        })
    }

    /// Names the entity and its components. Gives the root of the instance that it is part of.
    fn name_entity(&mut self, entity: Entity, inside: Option<Entity>) -> Option<Entity> {
        let (world, origin) = (self.world, self.world.file_origin(entity));
        if let Some(plan) = origin.map(|origin| &origin.build.plan) {
            self.sources.entry(Rc::as_ptr(plan)).or_insert_with(|| PlanSource::of(plan));
        }
        let name = inside.zip(origin).map_or(Name::Own, |(root, it)| Name::Inside(root, it.index));
        self.names.insert(entity.into(), name);
        self.entries.extend(inside.is_none().then_some(entity));
        for id in world.component_ids(entity).filter(|id| !world.is_destroyed(*id)) {
            if self.type_id(id).is_ok() {
                self.names.insert(id.into(), Name::Own);
            }
        }
        let instance = inside.or_else(|| self.instance_origin(entity).map(|_| entity));
        let (root, origin) = instance.zip(origin)?;
        self.inside.entry(root).or_default().push(origin.index);
        for index in origin.components() {
            let inherited = origin.build.plan.components[index].is_inherited;
            let id = origin.build.handles.components[index];
            if let Some(name) = self.names.get_mut(&id.into()).filter(|_| inherited) {
                *name = Name::Inside(root, index);
            }
        }
        self.implied.extend(implied_components(world, origin));
        instance
    }

    /// Every entry, in order. If an implied component turns out to be referred to, it needs an
    /// entry, so everything is written again.
    pub fn write_entries(&mut self) -> Result<Vec<Data>> {
        loop {
            let entries = self.entries.iter().map(|it| self.entity(*it)).collect::<Result<_>>()?;
            if self.referenced.get_mut().is_empty() {
                return Ok(entries);
            }
            self.referenced.get_mut().drain(..).for_each(|id| _ = self.implied.remove(&id));
            self.warnings.get_mut().clear();
        }
    }

    /// The children, each with the instance that it is inside, if any.
    fn children(&self, parent: Entity, instance: Option<Entity>) -> Vec<(Entity, Option<Entity>)> {
        let from = self.world.file_origin(parent).filter(|_| instance.is_some());
        let place = |child: Entity| {
            let (from, origin) = from.zip(self.world.file_origin(child))?;
            let planned = Rc::ptr_eq(from.build, origin.build)
                .then(|| &self.expansion(from).entities[origin.index])?;
            (planned.scope != 0 && planned.parent == Some(from.index as u32)).then_some(instance?)
        };
        self.world.children(parent).map(|child| (child, place(child))).collect()
    }

    /// The entity's origin, if it is to be written as an instance.
    pub fn instance_origin(&self, entity: Entity) -> Option<Origin<'w>> {
        let origin = self.world.file_origin(entity).filter(|_| !self.flatten)?;
        let link = self.world.prefab_of(entity)?;
        (link.root == entity && !link.address.starts_with("memory:")).then_some(origin)
    }

    pub fn source(&self, origin: Origin<'_>) -> &'w PlanSource<'w> {
        self.sources[&Rc::as_ptr(&origin.build.plan)]
    }

    pub fn expansion(&self, origin: Origin<'_>) -> &'w Expansion<'w> {
        &self.source(origin).expansion
    }

    pub fn file_node(&self, origin: Origin<'w>, scope: u32, id: NodeId) -> FileNode<'w> {
        FileNode { node: self.expansion(origin).file(scope).json.node(id), origin, scope }
    }

    /// Whether it is `root`, or is written as part of that instance.
    pub fn is_part_of(&self, subject: Subject, root: Entity) -> bool {
        matches!(self.names.get(&subject), Some(Name::Inside(it, _)) if *it == root)
            || subject == root.into()
    }

    /// Its uid in the file: the one that it was loaded with, even if another scene had that.
    fn uid(&self, subject: Subject) -> Option<Uid> {
        let live = |subject| match subject {
            Subject::Entity(entity) => self.world.uid(entity),
            Subject::Component(id) => self.world.component_uid(id),
        };
        let Some(taken) = self.taken_uids else { return live(subject) };
        if let Some(uid) = taken.by_owner.get(&subject) {
            return Some(uid.clone());
        }
        // An object that was moved in may have one of those uids. It takes the live uid of that
        // uid's owner, so that none is written twice.
        std::iter::successors(live(subject), |uid| live(*taken.owners.get(uid)?)).last()
    }

    /// How a reference to it is written, if it is in the file.
    pub fn name(&self, subject: Subject) -> Option<String> {
        let Name::Inside(root, index) = self.naming(subject)? else {
            if let Subject::Component(id) = subject {
                self.referenced.borrow_mut().extend(self.implied.get(&id));
            }
            return Some(self.uid(subject)?.to_string());
        };
        let expansion = self.expansion(self.world.file_origin(root)?);
        let (scope, uid) = match subject {
            Subject::Entity(_) => {
                let entity = &expansion.entities[index];
                (entity.scope, expansion.file(entity.scope).entity_uid(entity.entry))
            }
            Subject::Component(_) => {
                let component = &expansion.components[index];
                (component.scope, expansion.file(component.scope).component_uid(component.entry))
            }
        };
        Some(expansion.reference(&self.uid(root.into())?, scope, &uid))
    }

    /// Rewrites the references in `data`, which is copied from `scope` of a file, for the new file.
    pub fn relink(&self, mut data: Data, origin: Origin<'_>, scope: u32) -> Data {
        let (expansion, handles) = (self.expansion(origin), &origin.build.handles);
        let root = origin.build.plan.entities[origin.index].instance.filter(|_| scope == 0);
        let instance =
            root.and_then(|(root, _)| expansion.instance(&expansion.entities[root as usize]));
        let pinned =
            |target: &str| expansion.pinned(scope, instance.map(|(_, inner)| inner), target);
        let mut pending = vec![&mut data];
        while let Some(data) = pending.pop() {
            if let Data::List(items) = data {
                pending.extend(items);
                continue;
            }
            let Data::Object(members) = data else { continue };
            for (key, value) in members {
                let Data::Text(target) = value else {
                    pending.push(value);
                    continue;
                };
                let name = match &**key {
                    rules::ENTITY => (expansion.find_entity(scope, target))
                        .and_then(|index| self.name(handles.entities[index as usize].into())),
                    rules::COMPONENT => (expansion.find_component(scope, target))
                        .and_then(|index| self.component_name(origin, index as usize)),
                    _ => continue,
                };
                name.or_else(|| pinned(target)).into_iter().for_each(|name| *target = name);
            }
        }
        data
    }

    /// As [`name`](Self::name), for any component of a plan, even one of an unknown type.
    pub fn component_name(&self, origin: Origin<'_>, index: usize) -> Option<String> {
        let (plan, handles) = (&origin.build.plan, &origin.build.handles);
        if plan.components[index].kind.is_some() {
            return self.name(handles.components[index].into());
        }
        let expansion = self.expansion(origin);
        let component = &expansion.components[index];
        let uid = expansion.file(component.scope).component_uid(component.entry);
        let entity = handles.entities[component.entity as usize];
        let instance = match self.naming(entity.into())? {
            Name::Inside(root, _) => Some(root),
            Name::Own => self.instance_origin(entity).map(|_| entity),
        };
        // If an entity has lost its uid, it has moved in from another load, perhaps of this file.
        let sample = [component.entity as usize, 0].into_iter().find_map(|at| {
            Some((plan.entities[at].uid.as_ref()?, self.uid(handles.entities[at].into())?))
        });
        let has_file_uids = sample.is_none_or(|(planned, written)| *planned == written);
        Some(match instance {
            Some(root) if component.scope != 0 => {
                expansion.reference(&self.uid(root.into())?, component.scope, &uid)
            }
            _ if plan.components[index].uid.is_some() && has_file_uids => uid.into_owned(),
            // Its uid in the file may be missing or repeated, so one is made from the entity's.
            _ => format!("{}.{index}", self.uid(entity.into())?),
        })
    }

    /// One of the format's objects, with the unknown keys and the comments of the one that it
    /// replaces. A prefab's comments stay in the prefab.
    pub fn object<const N: usize>(
        &self,
        keys: [&'static str; N],
        values: [Option<Data>; N],
        old: Option<FileNode<'_>>,
    ) -> Data {
        let mut members = super::members(keys, values);
        let Some(FileNode { node, origin, scope }) = old else { return Data::Object(members) };
        for (key, value) in keys::unknown(node, &keys) {
            members.push((key.to_owned().into(), self.relink(value.into(), origin, scope)));
        }
        match scope {
            0 => carry_entry(&mut self.comments.borrow_mut(), node, members),
            _ => Data::Object(members),
        }
    }

    /// The value of `key` in an object of the root file, if it has comments to place. Such a key is
    /// written even at its default.
    pub fn commented<'n>(&self, object: Option<FileNode<'n>>, key: &str) -> Option<Node<'n>> {
        let comments = self.comments.borrow();
        let object = object.filter(|it| it.scope == 0 && comments.any_in(it.node))?;
        keys::get(object.node, key).filter(|value| comments.any_in(*value))
    }
}

/// The components that are there only because the prefab's require them, and are still as they were
/// made. Saved as additions, they would be there twice once the prefab came to list them.
fn implied_components(world: &World, origin: Origin<'_>) -> Vec<ComponentId> {
    let Build { plan, handles } = &**origin.build;
    let kind_of = |id| Some(world.record(id).filter(|_| !world.is_destroyed(id))?.kind);
    let listed = plan.inherited(origin.index).filter_map(|it| kind_of(handles.components[it]));
    let implied = |kind| {
        let mut alike =
            world.component_ids(origin.entity()).filter(|id| kind_of(*id) == Some(kind));
        let id = alike.next().filter(|id| origin.component(*id).is_none())?;
        let live = world.reflect(id).ok().filter(|_| alike.next().is_none())?;
        let fresh = world.kinds[kind].component_type.make_default();
        let is_default = (live.schema().fields.iter().enumerate())
            .all(|(at, field)| field.options.transient || live.field_at(at) == fresh.field_at(at));
        (is_default && world.is_enabled_by_game(id)).then_some(id)
    };
    world.unlisted_requirements(listed.collect()).into_iter().filter_map(implied).collect()
}

impl<'w> PlanSource<'w> {
    fn of(plan: &'w Plan) -> &'w Self {
        let expand =
            || CachedSource::new(plan.bundle.clone(), |bundle| PlanSource::new(plan, bundle));
        plan.expanded.get_or_init(expand).borrow_dependent()
    }

    fn new(plan: &Plan, bundle: &'w Bundle) -> Self {
        let mut members = FxHashMap::<_, Vec<_>>::default();
        for (index, entity) in plan.entities.iter().enumerate() {
            if let Some((root, _)) = entity.instance {
                members.entry(root as usize).or_default().push(index);
            }
        }
        Self { expansion: bundle.expand(&mut Problems::default()), members }
    }
}
