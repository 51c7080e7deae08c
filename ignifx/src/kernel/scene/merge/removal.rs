//! Removes what the files have lost, unless the game has touched it.

use std::rc::Rc;

use glam::Vec3Swizzles;
use rustc_hash::{FxHashMap, FxHashSet};

use super::instance::{Instance, Paired, first_of_each};
use super::summary::{Summary, Topic};
use crate::capture::ChangeKind;
use crate::{ComponentId, Entity, Subject, World};

/// How far, in metres, an entity must have gone sideways to count as moved. Falling, bobbing and
/// spinning do not count: things do those with no player near.
const MOVED: f32 = 0.1;

const CHANGED: &str = "the game has changed it";
const HAS_CHILD: &str = "it has a child that stays";
const REFERRED_TO: &str = "the game refers to it";
const REQUIRED: &str = "another component requires it";
const PART: &str = "it is part of one that stays";
const HAS_PART: &str = "a part of it stays";

/// An entity that its file no longer has, or such a component of an entity that it still has.
pub(super) struct Lost {
    subject: Subject,
    file: Rc<str>,
    /// The root of the outermost instance that is lost with it, or else itself.
    whole: Subject,
    is_changed: bool,
}

impl Instance<'_> {
    pub fn list_lost(&mut self, components: &[Paired]) {
        let (plan, file) = (&self.revision.old, &self.revision.file);
        for component in components {
            let (subject, is_changed) = (component.id.into(), self.is_component_changed(component));
            self.merge.lost.push(Lost { subject, file: file.clone(), whole: subject, is_changed });
        }
        let staying = FxHashSet::from_iter(self.new.entities.iter().copied().chain(self.outer[1]));
        for (index, &entity) in self.old.entities.iter().enumerate() {
            if self.world.is_alive(entity) && !staying.contains(&entity) {
                let root =
                    plan.entities[index].instance.map(|(it, _)| self.old.entities[it as usize]);
                let whole = root.filter(|it| !staying.contains(it)).unwrap_or(entity).into();
                let is_changed = self.is_entity_changed(index);
                self.merge.lost.push(Lost {
                    subject: entity.into(),
                    file: file.clone(),
                    whole,
                    is_changed,
                });
            }
        }
    }

    fn is_entity_changed(&mut self, index: usize) -> bool {
        let (world, plan, entity) = (&*self.world, &self.revision.old, self.old.entities[index]);
        let (old, (listed, others)) = (&plan.entities[index], self.sort_components(index));
        let is_in_place = world.transform(entity).is_some_and(|live| {
            (live.local_position - old.transform.local_position).xz().length() <= MOVED
                && live.local_scale == old.transform.local_scale
        });
        let is_built = |at: &usize| plan.components[*at].kind.is_some();
        let (other_count, implied) =
            (others.len(), first_of_each(others, world.implied_kinds(plan, index)));
        let is_as_built = is_in_place
            && world.parent(entity) == self.old_parent(old)
            && self.level.is_none_or(|scene| world.scene_of(entity) == Some(scene))
            && world.name(entity) == Some(&old.name)
            && (world.is_active(entity), world.is_static(entity)) == (old.active, old.is_static)
            && world.layer(entity) == Some(old.layer)
            && old.tags.iter().all(|tag| world.has_tag(entity, tag))
            && world.tags(entity).all(|tag| old.tags.iter().any(|it| it == tag))
            && listed.len() == plan.components_of(index).filter(is_built).count()
            && implied.len() == other_count;
        !is_as_built || listed.iter().chain(&implied).any(|it| self.is_component_changed(it))
    }
}

/// Works out which of the lost stay. One that does may keep others, through its references.
struct Survivors<'a> {
    world: &'a World,
    lost: FxHashMap<Subject, &'a Lost>,
    /// What each of the lost refers to.
    references: FxHashMap<Subject, Vec<Subject>>,
    reasons: FxHashMap<Subject, &'static str>,
    /// Those that stay with all that is beneath them.
    whole: FxHashSet<Subject>,
    queue: Vec<(Subject, &'static str)>,
}

impl<'a> Survivors<'a> {
    fn find(
        world: &'a World,
        lost: &'a [Lost],
        references: Vec<(Option<ComponentId>, Subject)>,
    ) -> FxHashMap<Subject, &'static str> {
        let (reasons, whole, queue) = Default::default();
        let by_subject = lost.iter().map(|it| (it.subject, it)).collect();
        let mut this = Self {
            world,
            lost: by_subject,
            references: FxHashMap::default(),
            reasons,
            whole,
            queue,
        };
        for (holder, target) in references {
            let Some(target) = this.lost_with(target) else { continue };
            match holder.and_then(|it| this.lost_with(it.into())) {
                Some(holder) => this.references.entry(holder).or_default().push(target),
                None => this.queue.push((target, REFERRED_TO)),
            }
        }
        for Lost { subject, is_changed, .. } in lost {
            let reason = if *is_changed { Some(CHANGED) } else { this.need_for(*subject) };
            this.queue.extend(reason.map(|it| (*subject, it)));
        }
        // First in, first out: each is reported with its own reason, if it has one.
        while !this.queue.is_empty() {
            std::mem::take(&mut this.queue).into_iter().for_each(|(it, why)| this.keep(it, why));
        }
        this.reasons
    }

    /// The lost thing that `subject` is, or is a component of.
    fn lost_with(&self, subject: Subject) -> Option<Subject> {
        let owner = match subject {
            Subject::Component(id) => self.world.entity_of(id).map(Subject::from),
            Subject::Entity(_) => None,
        };
        [subject].into_iter().chain(owner).find(|it| self.lost.contains_key(it))
    }

    /// Why something that is not lost needs it.
    fn need_for(&self, subject: Subject) -> Option<&'static str> {
        let (world, stays) = (self.world, |it: Subject| !self.lost.contains_key(&it));
        match subject {
            Subject::Entity(entity) => world
                .children(entity)
                .any(|it| world.is_alive(it) && stays(it.into()))
                .then_some(HAS_CHILD),
            Subject::Component(id) => {
                let others =
                    world.living_components(world.entity_of(id)?).filter(|it| stays((*it).into()));
                let needed = world.unlisted_requirements(
                    others.filter_map(|it| Some(world.record(it)?.kind)).collect(),
                );
                needed.contains(&world.record(id)?.kind).then_some(REQUIRED)
            }
        }
    }

    fn keep(&mut self, subject: Subject, reason: &'static str) {
        let (world, Some(lost)) = (self.world, self.lost.get(&subject)) else { return };
        self.reasons.entry(subject).or_insert(reason);
        let targets = self.references.remove(&subject).unwrap_or_default();
        self.queue.extend(targets.into_iter().map(|it| (it, REFERRED_TO)));
        // A group that only holds something which stays does not keep its other children.
        let is_whole = reason != HAS_CHILD && self.whole.insert(subject);
        if !self.whole.contains(&lost.whole) && lost.whole != subject {
            self.queue.push((lost.whole, HAS_PART));
        }
        match subject {
            Subject::Entity(entity) => {
                let parent = world.parent(entity).map(Subject::from);
                self.queue.extend(
                    parent.filter(|it| !self.reasons.contains_key(it)).map(|it| (it, HAS_CHILD)),
                );
                let children = world.children(entity).filter(|_| is_whole);
                self.queue.extend(children.map(|it| (it.into(), PART)));
            }
            Subject::Component(id) if is_whole => {
                let requires = world.record(id).map(|it| &world.kinds[it.kind].requires);
                let of_kind = |kind: &_| world.component_of_kind(world.entity_of(id)?, *kind);
                let required = requires.into_iter().flatten().filter_map(of_kind);
                self.queue.extend(required.map(|it| (it.into(), REQUIRED)));
            }
            Subject::Component(_) => {}
        }
    }
}

impl World {
    pub(super) fn remove_lost(&mut self, mut lost: Vec<Lost>, summary: &mut Summary) {
        // Callbacks have run since they were listed.
        lost.retain(|it| self.is_living(it.subject));
        if lost.is_empty() {
            return;
        }
        let references = match self.held_handles() {
            Ok(references) => references,
            Err(error) => return summary.fail(&lost[0].file, error),
        };
        let reasons = Survivors::find(self, &lost, references);
        let mut doomed = Vec::new();
        for Lost { subject, file, .. } in lost {
            let reason = reasons.get(&subject).copied();
            let (entity, component): (Option<Entity>, _) = match subject {
                Subject::Entity(entity) => (Some(entity), None),
                Subject::Component(id) => (self.entity_of(id), self.record(id).map(|it| it.kind)),
            };
            let kind = match (component, reason) {
                (None, None) => ChangeKind::EntityRemoved,
                (None, Some(_)) => ChangeKind::EntityKept,
                (Some(_), None) => ChangeKind::ComponentRemoved,
                (Some(_), Some(_)) => ChangeKind::ComponentKept,
            };
            let topic = Topic { kind, file, component, detail: reason.unwrap_or_default() };
            entity.into_iter().for_each(|it| summary.add(topic.clone(), it, self));
            doomed.extend(reason.is_none().then_some(subject));
        }
        for subject in &doomed {
            match *subject {
                Subject::Entity(entity) => self.destroy(entity),
                Subject::Component(id) => self.destroy_component(id),
            }
        }
        if !doomed.is_empty() {
            self.flush_destroys();
        }
    }

    pub(super) fn is_living(&self, subject: Subject) -> bool {
        match subject {
            Subject::Entity(entity) => self.is_alive(entity),
            Subject::Component(id) => !self.is_destroyed(id),
        }
    }
}
