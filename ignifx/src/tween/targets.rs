//! Which tweens concern an entity or a component.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::TweenHandle;
use super::describe::Step;
use super::list::{ColdData, Flags, HotData, Tweens};
use super::owner::{OwnerKind, Target, entity_of};
use crate::{Subject, World};

/// A cache that is filled lazily, so that starting a tween does not pay for it.
#[derive(Default)]
pub(super) struct TargetIndex {
    /// In start order. Some may have ended since, or moved on to another target.
    tweens: FxHashMap<Subject, SmallVec<[TweenHandle; 2]>>,
    /// How many tweens it has indexed, and the last of them.
    count: usize,
    newest: TweenHandle,
}

impl TargetIndex {
    /// Takes out the tweens that may concern `subject`.
    pub(super) fn take(&mut self, world: &World, subject: Subject) -> SmallVec<[TweenHandle; 2]> {
        let Tweens { hot_data, cold_data, .. } = world.tweens();
        // Ended tweens are never removed, so it is rebuilt once they dominate.
        if self.count > 2 * cold_data.len() + 64 {
            self.tweens.clear();
            (self.count, self.newest) = Default::default();
        }
        let known =
            cold_data.iter().rposition(|cold| cold.handle <= self.newest).map_or(0, |it| it + 1);
        for (hot, cold) in hot_data[known..].iter().zip(&cold_data[known..]) {
            (self.count, self.newest) = (self.count + 1, cold.handle);
            if !hot.is(Flags::DONE) {
                for subject in subjects(world, hot, cold) {
                    self.tweens.entry(subject).or_default().push(cold.handle);
                }
            }
        }
        self.tweens.remove(&subject).unwrap_or_default()
    }
}

/// The entities and components that a tween's remaining steps concern.
pub(super) fn subjects(
    world: &World,
    hot: &HotData,
    cold: &ColdData,
) -> impl Iterator<Item = Subject> {
    let of_step = |(step, target): (&Step, Target)| {
        let entity = step.target.and_then(|it| entity_of(world, it)).map(Subject::from);
        let kind = step.track.name().kind;
        entity.into_iter().chain(target.subject(kind).filter(|_| kind == OwnerKind::Component))
    };
    let queued = cold.queued.iter().map(|(step, target)| (step, *target));
    std::iter::once((&cold.step, hot.target)).chain(queued).flat_map(of_step)
}
