//! Starting tweens, and stopping them in bulk.

use super::advance::tweens;
use super::describe::Step;
use super::list::end;
use super::owner::{Home, Presence, entity_of};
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
        sequence.steps().for_each(|step| self.prepare_for_saving(step));
        let Sequence { first, rest } = sequence;
        let last = rest.len();
        let resolve = |(step, number): (Step, usize)| {
            let target =
                step.check(number == last).and_then(|()| step.track.resolve(self, step.target));
            target.map_err(|error| error.at(step.track.name())).map(|target| (step, target))
        };
        let first = resolve((first, 0))?;
        let queued = rest.into_iter().zip(1..).map(resolve).collect::<Result<_>>()?;
        Ok(tweens(self).push(first, queued))
    }

    /// Starts a sequence for a script, which stands in for each target that was left out.
    pub(super) fn tween_for(
        &mut self,
        script: Option<ComponentId>,
        mut sequence: Sequence,
    ) -> Result<TweenHandle> {
        let script = script.map(Subject::from);
        let state = self.state_entity_of(script.and_then(|script| entity_of(self, script)));
        for step in sequence.steps() {
            let is_resource = step.track.name().home == Home::Resource;
            step.target =
                step.target.or(if is_resource { state.map(Subject::from) } else { script });
        }
        self.tween(sequence)
    }

    /// How many tweens and sequences are running or paused. One whose target was destroyed counts
    /// until tweens next advance.
    pub fn tween_count(&self) -> usize {
        self.tween_list().live
    }

    /// Stops every tween, with no completion, and says how many there were.
    pub fn stop_all_tweens(&mut self) -> usize {
        (0..tweens(self).plans.len()).filter(|&index| end(self, index)).count()
    }

    /// Stops the tweens of one component, or of an entity and all its components, with no
    /// completion, and says how many there were. A sequence stops if any step left is among them.
    pub fn stop_tweens_of(&mut self, target: impl Into<Subject>) -> usize {
        let wanted = target.into();
        let mut by_target = std::mem::take(&mut tweens(self).by_target);
        let candidates = by_target.take(self, wanted);
        tweens(self).by_target = by_target;
        let mut stop = |handle| {
            let list = self.tween_list();
            let Some(index) = list.find(handle) else { return false };
            let (motion, plan) = (&list.motions[index], &list.plans[index]);
            let matches = subjects(self, motion, plan).any(|it| it == wanted)
                && plan.step.track.presence(self, motion.target) != Presence::Gone;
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
