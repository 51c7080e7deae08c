//! Which tweens concern an entity or a component.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::TweenHandle;
use super::describe::Step;
use super::list::{Flags, Motion, Plan, Tweens};
use super::owner::{Home, Target, entity_of};
use crate::{Subject, World};

/// A cache, which catches up only when it is asked, so that starting a tween costs no more.
#[derive(Default)]
pub(super) struct TargetIndex {
    /// In start order. Some may have ended since, or moved on to another target.
    tweens: FxHashMap<Subject, SmallVec<[TweenHandle; 2]>>,
    /// How many tweens it has taken in, and the last of them.
    count: usize,
    newest: TweenHandle,
}

impl TargetIndex {
    /// Takes out the tweens that may concern `subject`.
    pub(super) fn take(&mut self, world: &World, subject: Subject) -> SmallVec<[TweenHandle; 2]> {
        let Tweens { motions, plans, .. } = world.tween_list();
        // Starting again is how it forgets those that have ended.
        if self.count > 2 * plans.len() + 64 {
            self.tweens.clear();
            (self.count, self.newest) = Default::default();
        }
        let known =
            plans.iter().rposition(|plan| plan.handle <= self.newest).map_or(0, |it| it + 1);
        for (motion, plan) in motions[known..].iter().zip(&plans[known..]) {
            (self.count, self.newest) = (self.count + 1, plan.handle);
            if !motion.mode.flags.contains(Flags::DONE) {
                for subject in subjects(world, motion, plan) {
                    self.tweens.entry(subject).or_default().push(plan.handle);
                }
            }
        }
        self.tweens.remove(&subject).unwrap_or_default()
    }
}

/// The entities and components that the steps left of a tween concern.
pub(super) fn subjects(
    world: &World,
    motion: &Motion,
    plan: &Plan,
) -> impl Iterator<Item = Subject> {
    let of_step = |(step, target): (&Step, Target)| {
        let entity = step.target.and_then(|it| entity_of(world, it)).map(Subject::from);
        let home = step.track.name().home;
        entity.into_iter().chain(target.subject(home).filter(|_| home == Home::Component))
    };
    let queued = plan.queued.iter().map(|(step, target)| (step, *target));
    std::iter::once((&plan.step, motion.target)).chain(queued).flat_map(of_step)
}
