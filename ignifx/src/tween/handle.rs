use super::advance::advance;
use super::list::{Flags, HotData, end};
use super::owner::TargetStatus;
use crate::capture::{Capture, Data, Loader, Saver};
use crate::{Result, Signal, Source, World};

/// Names a tween or sequence that was started. Dropping it leaves the tween running.
///
/// A coroutine can yield it, and resumes once it is done. The default handle names none, and reads
/// as done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TweenHandle(pub(super) u64);

impl Capture for TweenHandle {
    #[inline]
    fn copy(&self) -> Result<Self> {
        Ok(*self)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self == copy
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.0.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        u64::load(data, loader)
            .map(|it| if loader.is_detached() { Self::default() } else { Self(it) })
    }
}

impl TweenHandle {
    /// Holds it where it is.
    pub fn pause(self, world: &mut World) {
        self.set_paused(world, true);
    }

    /// Lets it carry on from where it was paused.
    pub fn resume(self, world: &mut World) {
        self.set_paused(world, false);
    }

    /// Ends it at its present value, with no completion.
    pub fn stop(self, world: &mut World) {
        if let Some(index) = world.tweens().find(self) {
            end(world, index);
        }
    }

    /// Writes its last value and completes it now. If the field is the calling script's own, that
    /// happens when tweens next advance.
    pub fn complete(self, world: &mut World) {
        let Some(index) = world.tweens().find(self) else { return };
        let flags = &mut world.tweens_mut().hot_data[index].key.flags;
        if !flags.contains(Flags::COMPLETING) {
            flags.insert(Flags::COMPLETING);
            advance(world, index, None);
        }
    }

    /// The signal that it emits on completing, after its own
    /// [`on_complete`](super::Tween::on_complete). That of a tween that is done never fires.
    pub fn completed(self, world: &World) -> Source<Self> {
        let list = world.tweens();
        list.find(self)
            .map_or_else(|| Signal::new().once(), |index| list.cold_data[index].completed.once())
    }

    /// Its place in the current cycle, from 0 to 1: after yoyo reversal, and before easing. It is
    /// 1 once the tween is done.
    pub fn progress(self, world: &World) -> f32 {
        self.hot(world).map_or(1.0, |hot| hot.progress().clamp(0.0, 1.0))
    }

    /// Whether it is neither paused nor done.
    pub fn is_playing(self, world: &World) -> bool {
        self.hot(world).is_some_and(|hot| !hot.is(Flags::PAUSED))
    }

    /// Whether [`pause`](Self::pause) is holding it.
    pub fn is_paused(self, world: &World) -> bool {
        self.hot(world).is_some_and(|hot| hot.is(Flags::PAUSED))
    }

    /// Whether it has completed, been stopped, or died with its target.
    pub fn is_done(self, world: &World) -> bool {
        self.hot(world).is_none()
    }

    /// `None` also for a tween whose target has been destroyed since tweens last advanced.
    fn hot(self, world: &World) -> Option<&HotData> {
        let list = world.tweens();
        let index = list.find(self)?;
        let hot = &list.hot_data[index];
        (list.cold_data[index].step.track.status(world, hot.target) != TargetStatus::Destroyed)
            .then_some(hot)
    }

    fn set_paused(self, world: &mut World, is_paused: bool) {
        if let Some(tween) = world.tweens_mut().get_mut(self) {
            tween.hot.key.flags.set(Flags::PAUSED, is_paused);
        }
    }
}
