//! Decides which entities get an entry, and what the file calls everything.
//!
//! What an instance made stays *inside* it, with no entry, for as long as it has the parent that the
//! prefab gave it. One that was moved is written as removed, and again as an entity of its own.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx_format::scene::{Bundle, Expansion, keys};
use ignifx_format::{Comments, Data, Node, Problems, rules};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Members;
use super::comments::carry_entry;
use crate::scene::plan::Plan;
use crate::scene::state::{Build, Origin, TakenUids};
use crate::{ComponentId, Entity, Error, Result, Scene, Subject, Uid, World};

pub(super) struct Outline<'w> {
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
    /// Those of them that something has turned out to refer to.
    wanted: RefCell<Vec<ComponentId>>,
    flatten: bool,
    names: FxHashMap<Subject, Name>,
    /// The scene, if `names` has only a part of it.
    rest: Option<Scene>,
    taken_uids: Option<&'w TakenUids>,
    sources: FxHashMap<*const Plan, &'w Source<'w>>,
}

#[derive(Clone, Copy)]
enum Name {
    /// Its uid.
    Own,
    /// A path from this instance, to the entity or component at this index of its plan.
    Inside(Entity, usize),
}

/// The files behind a plan.
pub(in crate::kernel::scene) struct Source<'w> {
    pub expansion: Expansion<'w>,
    /// For each instance in the root file, its entities, root first.
    pub members: FxHashMap<usize, Vec<usize>>,
}

self_cell::self_cell! {
    /// A [`Source`] that a plan keeps, so that asking about one instance expands no level.
    pub(in crate::kernel::scene) struct Expanded {
        owner: Bundle,
        #[covariant]
        dependent: Source,
    }
}

impl<'w> Outline<'w> {
    pub fn new(world: &'w World, mut roots: Vec<Entity>, flatten: bool) -> Self {
        let (entries, inside, warnings, comments, implied, wanted, names, rest, sources) =
            Default::default();
        let scene = roots.iter().find_map(|root| world.scene_of(*root));
        let taken_uids =
            scene.and_then(|it| world.scene_state().taken_uids.get(&it)).map(|it| &**it);
        let mut outline = Self {
            world,
            entries,
            inside,
            warnings,
            comments,
            implied,
            wanted,
            flatten,
            names,
            rest,
            taken_uids,
            sources,
        };
        roots.reverse();
        let mut pending: Vec<_> = roots.into_iter().map(|root| (root, None)).collect();
        while let Some((entity, inside)) = pending.pop() {
            if world.is_alive(entity) {
                let instance = outline.name_entity(entity, inside);
                pending.extend(outline.children(entity, instance).into_iter().rev());
            }
        }
        outline
    }

    /// An outline of one subtree. The rest of its scene goes by uid, even what is inside instances.
    pub fn around(world: &'w World, root: Entity, flatten: bool) -> Self {
        Self { rest: world.scene_of(root), ..Self::new(world, vec![root], flatten) }
    }

    fn naming(&self, subject: Subject) -> Option<Name> {
        self.names.get(&subject).copied().or_else(|| {
            let (world, rest) = (self.world, self.rest?);
            let entity = match subject {
                Subject::Entity(entity) => entity,
                Subject::Component(id) if world.is_destroyed(id) => return None,
                Subject::Component(id) => self.type_id(id).ok().and(world.entity_of(id))?,
            };
            (world.is_alive(entity) && world.scene_of(entity) == Some(rest)).then_some(Name::Own)
        })
    }

    /// Gives the instance that the entity is, or is inside.
    fn name_entity(&mut self, entity: Entity, inside: Option<Entity>) -> Option<Entity> {
        let (world, origin) = (self.world, self.world.file_origin(entity));
        if let Some(plan) = origin.map(|origin| &origin.build.plan) {
            self.sources.entry(Rc::as_ptr(plan)).or_insert_with(|| Source::of(plan));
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

    /// Every entry, in order.
    pub fn write_entries(&mut self) -> Result<Vec<Data>> {
        loop {
            let entries = self.entries.iter().map(|it| self.entity(*it)).collect::<Result<_>>()?;
            if self.wanted.get_mut().is_empty() {
                return Ok(entries);
            }
            self.wanted.get_mut().drain(..).for_each(|id| _ = self.implied.remove(&id));
            self.warnings.get_mut().clear();
        }
    }

    /// Each with the instance that it is inside, if any.
    fn children(&self, parent: Entity, instance: Option<Entity>) -> Vec<(Entity, Option<Entity>)> {
        let from = self.world.file_origin(parent).filter(|_| instance.is_some());
        let place = |child: Entity| {
            let (from, origin) = from.zip(self.world.file_origin(child))?;
            let planned = Rc::ptr_eq(from.build, origin.build)
                .then(|| &self.source(from).expansion.entities[origin.index])?;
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

    pub fn source(&self, origin: Origin<'_>) -> &Source<'w> {
        self.sources[&Rc::as_ptr(&origin.build.plan)]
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
        // What has moved in with such a uid trades it for its owner's live one, so none repeats.
        std::iter::successors(live(subject), |uid| live(*taken.owners.get(uid)?)).last()
    }

    /// How a reference to it is written, if it is in the file.
    pub fn name(&self, subject: Subject) -> Option<String> {
        let Name::Inside(root, index) = self.naming(subject)? else {
            if let Subject::Component(id) = subject {
                self.wanted.borrow_mut().extend(self.implied.get(&id));
            }
            return Some(self.uid(subject)?.to_string());
        };
        let expansion = &self.source(self.world.file_origin(root)?).expansion;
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

    /// Data that is copied from `scope` of a file, with its references as this file spells them.
    pub fn relink(&self, mut data: Data, origin: Origin<'_>, scope: u32) -> Data {
        let (expansion, handles) = (&self.source(origin).expansion, &origin.build.handles);
        let root = origin.build.plan.entities[origin.index].instance.filter(|_| scope == 0);
        let instance =
            root.and_then(|(root, _)| expansion.instance(&expansion.entities[root as usize]));
        let pinned =
            |target: &str| expansion.pinned(scope, instance.map(|(_, inner)| inner), target);
        let mut pending = vec![&mut data];
        while let Some(data) = pending.pop() {
            match data {
                Data::List(items) => pending.extend(items),
                Data::Object(members) => {
                    for (key, value) in members {
                        let Data::Text(target) = value else {
                            pending.push(value);
                            continue;
                        };
                        let name = match &**key {
                            rules::ENTITY => {
                                (expansion.find_entity(scope, target)).and_then(|index| {
                                    self.name(handles.entities[index as usize].into())
                                })
                            }
                            rules::COMPONENT => (expansion.find_component(scope, target))
                                .and_then(|index| self.component_name(origin, index as usize)),
                            _ => continue,
                        };
                        name.or_else(|| pinned(target)).into_iter().for_each(|name| *target = name);
                    }
                }
                _ => {}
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
        let expansion = &self.source(origin).expansion;
        let component = &expansion.components[index];
        let uid = expansion.file(component.scope).component_uid(component.entry);
        let entity = handles.entities[component.entity as usize];
        let instance = match self.naming(entity.into())? {
            Name::Inside(root, _) => Some(root),
            Name::Own => self.instance_origin(entity).map(|_| entity),
        };
        // If an entity has lost its uid, it has moved in from another load, perhaps of this file.
        let witness = [component.entity as usize, 0].into_iter().find_map(|at| {
            Some((plan.entities[at].uid.as_ref()?, self.uid(handles.entities[at].into())?))
        });
        let kept_uids = witness.is_none_or(|(planned, written)| *planned == written);
        Some(match instance {
            Some(root) if component.scope != 0 => {
                expansion.reference(&self.uid(root.into())?, component.scope, &uid)
            }
            _ if plan.components[index].uid.is_some() && kept_uids => uid.into_owned(),
            // It has no uid of its own to give, and the file's may be there several times over.
            _ => format!("{}.{index}", self.uid(entity.into())?),
        })
    }

    /// Adds the keys of `node` that the format does not know, and its comments. Those of a prefab
    /// stay in the prefab.
    pub fn with_unknown(
        &self,
        mut members: Members,
        known: &[&str],
        node: Option<(Node<'_>, Origin<'_>, u32)>,
    ) -> Data {
        let Some((node, origin, scope)) = node else { return Data::Object(members) };
        for (key, value) in keys::unknown(node, known) {
            members.push((key.to_owned().into(), self.relink(value.into(), origin, scope)));
        }
        match scope {
            0 => carry_entry(&mut self.comments.borrow_mut(), node, members),
            _ => Data::Object(members),
        }
    }

    /// The value of `key` in an object of the root file, if it has comments to place. Such a key is
    /// written even at its default.
    pub fn commented<'n>(
        &self,
        object: Option<(Node<'n>, Origin<'_>, u32)>,
        key: &str,
    ) -> Option<Node<'n>> {
        let comments = self.comments.borrow();
        let (object, ..) =
            object.filter(|(node, _, scope)| *scope == 0 && comments.any_in(*node))?;
        keys::get(object, key).filter(|value| comments.any_in(*value))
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

impl<'w> Source<'w> {
    fn of(plan: &'w Plan) -> &'w Self {
        let expand = || Expanded::new(plan.bundle.clone(), |bundle| Source::new(plan, bundle));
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
