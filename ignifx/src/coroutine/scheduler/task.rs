//! A started coroutine with its types erased.

use super::turn::{Notes, Turn};
use crate::coroutine::waits::Suspended;
use crate::coroutine::{Anywhere, Body, RunsOn, Site, Startable};
use crate::world::Lender;
use crate::{ComponentId, Ctx, Outcome, Script, World};

pub(super) trait Task {
    /// Borrows the script, if there is one, and runs the coroutine until it has to wait.
    fn resume(&mut self, world: &mut World, turn: &mut Turn);

    fn script(&self) -> Option<ComponentId>;

    fn site(&self) -> Site;

    fn state(&self) -> &dyn Suspended;

    fn state_mut(&mut self) -> &mut dyn Suspended;
}

/// How a task gets hold of what it runs on.
pub(super) trait Reach<H>: 'static {
    fn script(&self) -> Option<ComponentId>;

    fn reach(
        &mut self,
        world: &mut World,
        turn: &mut Turn,
        run: impl FnOnce(&mut H, &mut Ctx, &mut Turn),
    );
}

impl<S: Script> Reach<S> for Lender<S> {
    fn script(&self) -> Option<ComponentId> {
        Some(self.id())
    }

    #[inline(always)]
    fn reach(
        &mut self,
        world: &mut World,
        turn: &mut Turn,
        run: impl FnOnce(&mut S, &mut Ctx, &mut Turn),
    ) {
        match self.lend(world, |script, cx| run(script, cx, turn)) {
            Some(false) => {}
            Some(true) => turn.notes |= Notes::MAIL,
            // The script is on the call stack.
            None => turn.ask_at_update(),
        }
    }
}

impl Reach<Anywhere> for Anywhere {
    fn script(&self) -> Option<ComponentId> {
        None
    }

    #[inline(always)]
    fn reach(
        &mut self,
        world: &mut World,
        turn: &mut Turn,
        run: impl FnOnce(&mut Self, &mut Ctx, &mut Turn),
    ) {
        run(&mut Self, &mut Ctx::of_no_script(world), turn);
    }
}

pub(super) struct Started<H, C: Startable<H>, R> {
    pub(super) reach: R,
    pub(super) body: C::Body,
}

impl<H, C: Startable<H>, R> Started<H, C, R> {
    #[inline(always)]
    pub(super) fn step(body: &mut C::Body, host: &mut H, cx: &mut Ctx, turn: &mut Turn) {
        if let Some(output) = body.step(C::Script::lend(host), cx, turn) {
            turn.notes |= Notes::ENDED | Notes::RESUMED;
            if let Err(error) = output.into_result() {
                turn.fail(error);
            }
        }
    }
}

impl<H, C: Startable<H>, R: Reach<H>> Task for Started<H, C, R> {
    fn resume(&mut self, world: &mut World, turn: &mut Turn) {
        self.reach.reach(world, turn, |host, cx, turn| Self::step(&mut self.body, host, cx, turn));
    }

    fn script(&self) -> Option<ComponentId> {
        self.reach.script()
    }

    fn site(&self) -> Site {
        self.body.site()
    }

    fn state(&self) -> &dyn Suspended {
        &self.body
    }

    fn state_mut(&mut self) -> &mut dyn Suspended {
        &mut self.body
    }
}
