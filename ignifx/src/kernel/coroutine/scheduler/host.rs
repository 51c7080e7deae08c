//! Starting and stopping coroutines from outside their script.

use crate::coroutine::{Anywhere, AsScript, CoroutineHandle, CoroutineInfo, RunsOn, Startable};
use crate::{ComponentId, ComponentRef, Ctx, Result, Script, World};

/// Starts, stops and pauses the coroutines of a world. See [`World::coroutines`].
#[derive(Debug)]
pub struct Coroutines<'w>(&'w mut World);

impl Coroutines<'_> {
    /// Starts a coroutine that belongs to the app and to no script, and runs it to its first wait.
    pub fn start(&mut self, coroutine: impl Startable<Anywhere>) -> CoroutineHandle {
        self.0.start::<Anywhere, _>(None, coroutine, |bodies, row, world, poll| {
            let cx = &mut Ctx::of_no_script(world);
            bodies.resume_one(row, RunsOn::lend(&mut Anywhere), cx, poll);
        })
    }

    /// As [`World::start_on`].
    ///
    /// # Errors
    /// As `World::start_on`.
    pub fn start_on<S: Script>(
        &mut self,
        script: ComponentRef<S>,
        coroutine: impl Startable<S>,
    ) -> Result<CoroutineHandle> {
        self.0.start_on(script, coroutine)
    }

    /// Stops every coroutine of one script.
    pub fn stop_all_of(&mut self, script: impl Into<ComponentId>) {
        self.0.stop_coroutines(self.0.coroutines.of_script(script.into()));
    }

    /// Stops every coroutine in the world.
    pub fn stop_all(&mut self) {
        self.0.stop_coroutines(self.0.coroutines.all());
    }

    /// Makes one script's coroutines stand still, or lets them go on. That includes those it
    /// starts meanwhile. The script's callbacks are not affected.
    pub fn set_paused(&mut self, script: impl Into<ComponentId>, paused: bool) {
        let script = script.into();
        if !self.0.is_destroyed(script) {
            let scripts = &mut self.0.coroutines.paused_scripts;
            _ = if paused { scripts.insert(script) } else { scripts.remove(&script) };
            self.0.refresh_coroutines(script);
        }
    }

    /// Makes every coroutine stand still, or lifts that.
    pub fn set_all_paused(&mut self, paused: bool) {
        self.0.coroutines.all_paused = paused;
        self.0.refresh_all_coroutines();
    }
}

impl World {
    /// Starts a coroutine on a script, as [`Script::start_coroutine`] does:
    /// `cx.start_on(door, Door::open())?`. Yield the handle to wait for its end.
    ///
    /// If the script is on the call stack, it begins at the next Update instead of at once.
    ///
    /// # Errors
    /// IGX-0101 if the script or its entity is destroyed; IGX-0201 if the entity has no `S`.
    pub fn start_on<S: Script>(
        &mut self,
        script: impl AsScript<S>,
        coroutine: impl Startable<S>,
    ) -> Result<CoroutineHandle> {
        let id = self.script_of::<S>(script.subject())?;
        self.check_mode(id)?;
        Ok(self.start::<S, _>(Some(id), coroutine, |bodies, row, world, poll| {
            let lent = world.lend_script::<S>(id, |script, cx| {
                bodies.resume_one(row, RunsOn::lend(script), cx, poll);
            });
            if lent.is_none() {
                // The script is on the call stack.
                poll.ask_at_update();
            }
        }))
    }

    /// The host of this world's coroutines.
    pub fn coroutines(&mut self) -> Coroutines<'_> {
        Coroutines(self)
    }

    /// Every running coroutine, in the order they were started.
    pub fn running_coroutines(&self) -> impl Iterator<Item = CoroutineInfo> {
        self.coroutines.all().into_iter().filter_map(|handle| handle.info(self))
    }
}

impl Ctx<'_> {
    /// Stops every coroutine of this script. If one of them calls this, it runs on to its next
    /// yield, and no further.
    pub fn stop_all_coroutines(&mut self) {
        let script = self.id();
        self.coroutines().stop_all_of(script);
    }
}
