use super::advance::{advance, tweens};
use super::list::{Flags, Motion, end};
use super::owner::Presence;
use crate::{Signal, Source, World};

/// Names a tween or sequence that was started. Dropping it leaves the tween running.
///
/// A coroutine can yield it, and resumes once it is done. The default handle names none, and reads
/// as done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, crate::Capture)]
pub struct TweenHandle(pub(super) u64);

impl TweenHandle {
    /// Holds it where it is.
    pub fn pause(self, world: &mut World) {
        self.change(world, |flags| flags.insert(Flags::PAUSED));
    }

    /// Lets it carry on from where it was paused.
    pub fn resume(self, world: &mut World) {
        self.change(world, |flags| flags.remove(Flags::PAUSED));
    }

    /// Ends it at its present value, with no completion.
    pub fn stop(self, world: &mut World) {
        if let Some(index) = tweens(world).find(self) {
            end(world, index);
        }
    }

    /// Writes its last value and completes it now. If the field is the calling script's own, that
    /// happens when tweens next advance.
    pub fn complete(self, world: &mut World) {
        let Some(index) = tweens(world).find(self) else { return };
        let flags = &mut tweens(world).motions[index].mode.flags;
        if !flags.contains(Flags::SKIPPING) {
            flags.insert(Flags::SKIPPING);
            advance(world, index, None);
        }
    }

    /// The signal that it emits on completing, after its own
    /// [`on_complete`](super::Tween::on_complete). That of a tween that is done never fires.
    pub fn completed(self, world: &World) -> Source<Self> {
        let list = world.tween_list();
        list.find(self)
            .map_or_else(|| Signal::new().once(), |index| list.plans[index].completed.once())
    }

    /// Its place in the current cycle, from 0 to 1: after yoyo reversal, and before easing. It is
    /// 1 once the tween is done.
    pub fn progress(self, world: &World) -> f32 {
        self.motion(world).map_or(1.0, |motion| motion.progress().clamp(0.0, 1.0))
    }

    /// Whether it is neither paused nor done.
    pub fn is_playing(self, world: &World) -> bool {
        self.motion(world).is_some_and(|motion| !motion.mode.flags.contains(Flags::PAUSED))
    }

    /// Whether [`pause`](Self::pause) is holding it.
    pub fn is_paused(self, world: &World) -> bool {
        self.motion(world).is_some_and(|motion| motion.mode.flags.contains(Flags::PAUSED))
    }

    /// Whether it has completed, been stopped, or died with its target.
    pub fn is_done(self, world: &World) -> bool {
        self.motion(world).is_none()
    }

    fn motion(self, world: &World) -> Option<&Motion> {
        let list = world.tween_list();
        let index = list.find(self)?;
        let motion = &list.motions[index];
        (list.plans[index].step.track.presence(world, motion.target) != Presence::Gone)
            .then_some(motion)
    }

    fn change(self, world: &mut World, change: impl FnOnce(&mut Flags)) {
        let list = tweens(world);
        if let Some(index) = list.find(self) {
            change(&mut list.motions[index].mode.flags);
        }
    }
}
