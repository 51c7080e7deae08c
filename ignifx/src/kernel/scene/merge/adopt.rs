//! Finds the entries of a file that are in the world already, though no base lists them: those
//! that `save_scene` has written to it, and those of a save that has no base.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::scene::plan::{Handles, Plan};
use crate::{ComponentId, Entity, Scene, Uid, World};

/// The living entities of a scene that no entry has claimed.
pub(super) struct Unclaimed<'w> {
    world: &'w World,
    scene: Scene,
    claimed: FxHashSet<Entity>,
    by_uid: OnceCell<FxHashMap<Uid, Entity>>,
    by_name: Option<ByName<'w>>,
}

type ByName<'w> = FxHashMap<(Option<Entity>, &'w str), Vec<Entity>>;

/// What becomes of siblings that have one name and no uid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Namesakes {
    /// The file has just been written, so it has them in the world's order.
    InOrder,
    LeftOut,
}

impl<'w> Unclaimed<'w> {
    pub fn new(world: &'w World, scene: Scene, claimed: &[Entity]) -> Self {
        let (by_uid, by_name) = Default::default();
        Self { world, scene, claimed: claimed.iter().copied().collect(), by_uid, by_name }
    }

    fn all(&self) -> impl Iterator<Item = Entity> {
        let is_free = |it: &Entity| self.world.is_alive(*it) && !self.claimed.contains(it);
        self.world.scene_entities(self.scene).filter(is_free)
    }

    pub fn claim_uid(&mut self, uid: &Uid) -> Option<Entity> {
        let taken = self.world.scene_state.taken_uids.get(&self.scene);
        let in_file = |it: Entity| {
            let original = taken.and_then(|all| all.by_owner.get(&it.into()).cloned());
            Some((original.or_else(|| self.world.uid(it))?, it))
        };
        let found =
            *self.by_uid.get_or_init(|| self.all().filter_map(in_file).collect()).get(uid)?;
        self.claimed.insert(found).then_some(found)
    }

    /// Those of this parent and name, last first.
    fn named(&mut self, parent: Option<Entity>, name: &'w str) -> &mut Vec<Entity> {
        let by_name = self.by_name.take().unwrap_or_else(|| {
            let mut all = ByName::default();
            for entity in Vec::from_iter(self.all()).into_iter().rev() {
                let key = (self.world.parent(entity), self.world.name(entity).unwrap_or_default());
                all.entry(key).or_default().push(entity);
            }
            all
        });
        self.by_name.insert(by_name).entry((parent, name)).or_default()
    }

    pub fn claim_name(&mut self, parent: Option<Entity>, name: &'w str) -> Option<Entity> {
        loop {
            let found = self.named(parent, name).pop()?;
            if self.claimed.insert(found) {
                return Some(found);
            }
        }
    }
}

impl World {
    /// Gives the plan's entity at `index` the components that it has now, by type and in order.
    pub(super) fn adopt_components(&self, plan: &Plan, index: usize, handles: &mut Handles) {
        let mut free = Vec::from_iter(self.living_components(handles.entities[index]));
        for at in plan.components_of(index) {
            let is_it =
                |id: &ComponentId| self.record(*id).map(|it| it.kind) == plan.components[at].kind;
            if let Some(place) = free.iter().position(is_it) {
                handles.components[at] = free.remove(place);
            }
        }
    }

    pub(super) fn living_components(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        self.component_ids(entity).filter(|id| !self.is_destroyed(*id))
    }

    /// The handles of a scene, if `plan` is to be its base. Whatever differs from that, or is
    /// missing, counts as the game's doing.
    pub(super) fn adopt_scene(&self, scene: Scene, plan: &Plan, namesakes: Namesakes) -> Handles {
        let (mut handles, mut free) = (plan.empty_handles(), Unclaimed::new(self, scene, &[]));
        let mut counts = FxHashMap::<_, usize>::default();
        for (planned, handle) in plan.entities.iter().zip(&mut handles.entities) {
            *handle = planned.uid.as_ref().and_then(|it| free.claim_uid(it)).unwrap_or(*handle);
            *counts.entry((planned.parent, &planned.name)).or_default() += 1;
        }
        for (index, planned) in plan.entities.iter().enumerate() {
            let (parent, name) =
                (planned.parent.map(|it| handles.entities[it as usize]), &planned.name);
            let is_certain = namesakes == Namesakes::InOrder
                || counts[&(planned.parent, name)] == 1 && free.named(parent, name).len() == 1;
            if planned.uid.is_none() && is_certain {
                let found = free.claim_name(parent, name);
                handles.entities[index] = found.unwrap_or(handles.entities[index]);
            }
            self.adopt_components(plan, index, &mut handles);
        }
        handles
    }
}
