//! Starting tweens, and stopping them in bulk.

use super::describe::Step;
use super::list::end;
use super::owner::{OwnerKind, TargetStatus, entity_of};
use super::targets::subjects;
use super::{Sequence, TweenHandle};
use crate::{ComponentId, Ctx, Result, Subject, World};

impl World {
    /// Starts a tween or a sequence. It first advances in the next `PostUpdate`.
    ///
    /// # Errors
    /// IGX-0109 for a bad option or no target; IGX-0101 if the target is destroyed; IGX-0201 if it
    /// lacks the component.
    pub fn tween(&mut self, tween: impl Into<Sequence>) -> Result<TweenHandle> {
        let mut sequence = tween.into();
        sequence.steps().for_each(|step| step.prepare_for_saving(self));
        let Sequence { first, rest } = sequence;
        let last = rest.len();
        let resolve = |(step, number): (Step, usize)| {
            let target =
                step.check(number == last).and_then(|()| step.track.resolve(self, step.target));
            target.map_err(|error| error.at(step.track.name())).map(|target| (step, target))
        };
        let first = resolve((first, 0))?;
        let queued = rest.into_iter().zip(1..).map(resolve).collect::<Result<_>>()?;
        Ok(self.tweens_mut().push(first, queued))
    }

    /// Starts a sequence for a script, which is the default target of its steps.
    pub(super) fn tween_for(
        &mut self,
        script: Option<ComponentId>,
        mut sequence: Sequence,
    ) -> Result<TweenHandle> {
        let script = script.map(Subject::from);
        let state = self.state_entity_of(script.and_then(|script| entity_of(self, script)));
        for step in sequence.steps() {
            let is_resource = step.track.name().kind == OwnerKind::Resource;
            step.target =
                step.target.or(if is_resource { state.map(Subject::from) } else { script });
        }
        self.tween(sequence)
    }

    /// How many tweens and sequences are running or paused. One whose target was destroyed counts
    /// until tweens next advance.
    pub fn tween_count(&self) -> usize {
        self.tweens().live
    }

    /// Stops every tween, with no completion, and says how many there were.
    pub fn stop_all_tweens(&mut self) -> usize {
        (0..self.tweens().cold_data.len()).filter(|&index| end(self, index)).count()
    }

    /// Stops the tweens of one component, or of an entity and all its components, with no
    /// completion, and says how many there were. A sequence stops if any step left is among them.
    pub fn stop_tweens_of(&mut self, target: impl Into<Subject>) -> usize {
        let wanted = target.into();
        let mut by_target = std::mem::take(&mut self.tweens_mut().by_target);
        let candidates = by_target.take(self, wanted);
        self.tweens_mut().by_target = by_target;
        let mut stop = |handle| {
            let list = self.tweens();
            let Some(index) = list.find(handle) else { return false };
            let (hot, cold) = (&list.hot_data[index], &list.cold_data[index]);
            let matches = subjects(self, hot, cold).any(|it| it == wanted)
                && cold.step.track.status(self, hot.target) != TargetStatus::Destroyed;
            matches && end(self, index)
        };
        candidates.into_iter().filter(|&handle| stop(handle)).count()
    }
}

impl Ctx<'_> {
    /// Starts a tween or a sequence. A step with no [`on`](super::Tween::on) moves this script, if
    /// the field is its type's, or else its entity. One of a resource outlives the script, and
    /// follows the script's game state, if it is in one.
    ///
    /// # Errors
    /// As [`World::tween`].
    pub fn tween(&mut self, tween: impl Into<Sequence>) -> Result<TweenHandle> {
        let script = Some(self.id());
        self.world_mut().tween_for(script, tween.into())
    }
}
