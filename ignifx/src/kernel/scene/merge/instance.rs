//! Merges one level, or one instance of a prefab: decides what each entry of the new plan is in
//! the world. No callback runs here.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Merge;
use super::adopt::Unclaimed;
use super::matching::Counterparts;
use super::summary::Topic;
use crate::assets::AnyAsset;
use crate::capture::ChangeKind;
use crate::kernel::world::KindId;
use crate::scene::plan::{Handles, Plan};
use crate::scene::state::Build;
use crate::{ComponentId, Entity, Result, Scene, Subject, Uid, World};

/// Two versions of a file, which all its instances share.
pub(super) struct Revision {
    pub file: Rc<str>,
    pub old: Rc<Plan>,
    pub new: Rc<Plan>,
    pub counterparts: Counterparts,
    pub _assets: Vec<AnyAsset>,
}

/// A live component, and its index in each plan. It has none in one that only implies it.
pub(super) struct Paired {
    pub id: ComponentId,
    pub kind: KindId,
    pub old: Option<usize>,
    pub new: Option<usize>,
}

pub(super) struct Instance<'m> {
    pub world: &'m mut World,
    pub merge: &'m mut Merge,
    pub revision: &'m Revision,
    pub old: &'m Handles,
    pub new: Handles,
    /// `None` for an instance that code has made.
    pub level: Option<Scene>,
    /// The parent of each plan's roots.
    pub outer: [Option<Entity>; 2],
}

impl<'m> Instance<'m> {
    pub fn new(
        (world, merge): (&'m mut World, &'m mut Merge),
        revision: &'m Revision,
        old: &'m Handles,
        level: Option<Scene>,
    ) -> Self {
        let mut outer = [None; 2];
        if level.is_none() {
            // A prefab that is down to one root stays under the entity that held them all.
            let was =
                revision.counterparts.entities[0].and_then(|it| revision.old.entities[it].parent);
            outer[0] = world.parent(old.entities[0]);
            outer[1] = was.map(|it| old.entities[it as usize]).or(outer[0]);
        }
        Self { world, merge, revision, old, new: revision.new.empty_handles(), level, outer }
    }

    pub fn note(
        &mut self,
        kind: ChangeKind,
        (component, detail): (Option<KindId>, &'static str),
        entity: Entity,
    ) {
        let topic = Topic { kind, file: self.revision.file.clone(), component, detail };
        self.merge.summary.add(topic, entity, self.world);
    }

    /// Gives the handles of the new plan.
    pub fn run(mut self) -> Result<Handles> {
        let Revision { new: plan, counterparts, .. } = self.revision;
        let adopted = self.find_entities();
        let (mut gained, mut gained_components) = (Vec::new(), Vec::new());
        let (mut survivors, mut paired, mut lost) = (Vec::new(), Vec::new(), Vec::new());
        let has_root = self.roots_scene().is_some();
        let mut exists = vec![false; plan.entities.len()];
        for (index, planned) in plan.entities.iter().enumerate() {
            exists[index] = self.world.is_alive(self.new.entities[index]);
            let has_place = planned.parent.map_or(has_root, |it| exists[it as usize]);
            match counterparts.entities[index] {
                _ if adopted.contains(&index) => {
                    self.world.adopt_components(plan, index, &mut self.new);
                }
                Some(old) if exists[index] => {
                    survivors.push((old, index));
                    self.find_components(
                        (old, index),
                        &mut gained_components,
                        &mut paired,
                        &mut lost,
                    );
                }
                // The game has destroyed it, and references to it stay as they are.
                Some(_) => plan.components_of(index).for_each(|at| self.keep_handle(at)),
                None if has_place => {
                    exists[index] = true;
                    gained.push(index);
                    gained_components.extend(plan.components_of(index));
                }
                None => {}
            }
        }
        self.build(&gained, &gained_components)?;
        // Game code may refuse one value, which is no reason to leave the rest half merged.
        for (old, new) in survivors {
            let merged = self.merge_properties(old, new);
            merged.unwrap_or_else(|error| self.merge.summary.fail(&self.revision.file, error));
        }
        for component in &paired {
            let merged = self.merge_component(component);
            merged.unwrap_or_else(|error| self.merge.summary.fail(&self.revision.file, error));
        }
        self.list_lost(&lost);
        self.relink();
        Ok(self.new)
    }

    pub fn roots_scene(&self) -> Option<Scene> {
        let root = || Some(self.old.entities[0]).filter(|it| self.world.is_alive(*it));
        self.level.or_else(|| self.world.scene_of(root()?))
    }

    /// Fills in the entities that the world has or had. Gives those that the old plan lacks.
    fn find_entities(&mut self) -> FxHashSet<usize> {
        let Revision { new: plan, counterparts, .. } = self.revision;
        for (handle, old) in self.new.entities.iter_mut().zip(&counterparts.entities) {
            *handle = old.map_or(*handle, |old| self.old.entities[old]);
        }
        let mut adopted = FxHashSet::default();
        let Some(scene) = self.level else { return adopted };
        let (world, handles) = (&*self.world, &mut self.new.entities);
        let mut free = Unclaimed::new(world, scene, handles);
        for (index, planned) in plan.entities.iter().enumerate() {
            let found = match (&planned.uid, planned.parent.map(|it| it as usize)) {
                _ if world.is_alive(handles[index]) => None,
                (Some(uid), _) => free.claim_uid(uid),
                (None, Some(parent)) if adopted.contains(&parent) => {
                    free.claim_name(Some(handles[parent]), &planned.name)
                }
                (None, _) => None,
            };
            if let Some(found) = found {
                handles[index] = found;
                adopted.insert(index);
            }
        }
        adopted
    }

    fn keep_handle(&mut self, at: usize) {
        if let Some(old) = self.revision.counterparts.components[at] {
            self.new.components[at] = self.old.components[old];
        }
    }

    /// Sorts the components of an entity that both plans have.
    fn find_components(
        &mut self,
        (old_index, new_index): (usize, usize),
        gained: &mut Vec<usize>,
        paired: &mut Vec<Paired>,
        lost: &mut Vec<Paired>,
    ) {
        let Revision { old, new, counterparts, .. } = self.revision;
        let world = &*self.world;
        let (mut listed, mut free) = self.sort_components(old_index);
        let implied = world.implied_kinds(old, old_index);
        for at in new.components_of(new_index) {
            let planned = &new.components[at];
            let Some(kind) = planned.kind else { continue };
            if let Some(before) = counterparts.components[at] {
                self.new.components[at] = self.old.components[before];
                let place = listed.iter().position(|it| it.old == Some(before));
                paired.extend(place.map(|it| Paired { new: Some(at), ..listed.remove(it) }));
                continue;
            }
            let has_uid =
                |it: &Paired| planned.uid.is_some() && world.component_uid(it.id) == planned.uid;
            let is_the_one = implied.contains(&kind) || !world.kinds[kind].info.allow_multiple;
            if let Some(place) = free.iter().position(|it| it.kind == kind && has_uid(it)) {
                self.new.components[at] = free.remove(place).id;
            } else if let Some(place) = free.iter().position(|it| it.kind == kind && is_the_one) {
                self.new.components[at] = free[place].id;
                paired.push(Paired { new: Some(at), ..free.remove(place) });
            } else {
                gained.push(at);
            }
        }
        let mut needed = world.implied_kinds(new, new_index);
        for component in listed.into_iter().chain(first_of_each(free, implied)) {
            match needed.iter().position(|it| *it == component.kind) {
                Some(place) => {
                    needed.swap_remove(place);
                    paired.push(component);
                }
                None => lost.push(component),
            }
        }
    }

    /// The living components of an old entity: those that its file lists, and the others.
    pub fn sort_components(&self, old_index: usize) -> (Vec<Paired>, Vec<Paired>) {
        let (world, plan) = (&*self.world, &self.revision.old);
        let all = world.living_components(self.old.entities[old_index]).filter_map(|id| {
            let kind = world.record(id)?.kind;
            let is_it = |at: &usize| {
                self.old.components[*at] == id && plan.components[*at].kind == Some(kind)
            };
            Some(Paired { id, kind, old: plan.components_of(old_index).find(is_it), new: None })
        });
        all.partition(|it| it.old.is_some())
    }

    /// Makes the new plan the origin of the entities, and gives them its uids.
    fn relink(&mut self) {
        let (world, plan) = (&mut *self.world, &self.revision.new);
        for &entity in self.old.entities.iter().chain(&self.new.entities) {
            if world.file_origin(entity).is_some() {
                world.scene_state.origins[entity.index()] = None;
            }
        }
        if plan.needed_for_saving {
            world.record_origins(&Rc::new(Build { plan: plan.clone(), handles: self.new.clone() }));
        }
        if let Some(scene) = self.level {
            world.scene_state.taken_uids.remove(&scene);
            let uids =
                Vec::from_iter(plan.uids(&self.new).filter(|(holder, _)| world.is_living(*holder)));
            let is_taken = |(holder, uid): &(Subject, Uid)| {
                let own = match *holder {
                    Subject::Entity(entity) => world.uid(entity),
                    Subject::Component(id) => world.component_uid(id),
                };
                own.as_ref() != Some(uid) && !world.uids.adopt(*holder, uid.clone())
            };
            let taken = uids.into_iter().filter(is_taken).collect();
            world.note_taken_uids(scene, taken);
        }
    }
}

/// The first of `components` that is of each of the `kinds`.
pub(super) fn first_of_each(mut components: Vec<Paired>, mut kinds: Vec<KindId>) -> Vec<Paired> {
    components.retain(|component| {
        let place = kinds.iter().position(|it| *it == component.kind);
        place.map(|it| kinds.swap_remove(it)).is_some()
    });
    components
}

impl World {
    /// The types that an entity of the plan has only because others require them.
    pub(super) fn implied_kinds(&self, plan: &Plan, entity: usize) -> Vec<KindId> {
        let listed = plan.components_of(entity).filter_map(|it| plan.components[it].kind);
        self.unlisted_requirements(listed.collect())
    }
}
