//! Resuming, foregrounding, backgrounding and suspending: for the whole app, or for the top state.

use serde::{Deserialize, Serialize};

use super::members::Owner;
use crate::kernel::world::{Call, LifecycleStage, StackEntry};
use crate::{App, Capture, ComponentId, World};

/// How much of the device the app has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Capture)]
#[non_exhaustive]
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Lifecycle {
    /// It runs no frames, and its clocks stand still.
    Suspended,
    /// It runs, without the focus.
    Background,
    /// It runs, with the focus.
    #[default]
    Foreground,
}

impl Lifecycle {
    fn level(self) -> LifecycleStage {
        match self {
            Self::Suspended => LifecycleStage::Present,
            Self::Background => LifecycleStage::Resumed,
            Self::Foreground => LifecycleStage::Foreground,
        }
    }
}

impl App {
    /// Suspends the app, or puts it in the background or foreground, as a window would.
    ///
    /// It takes effect as the next step begins, so a change that is taken back before then
    /// delivers nothing.
    pub fn set_lifecycle(&mut self, lifecycle: Lifecycle) {
        self.world.states.wanted_lifecycle = lifecycle;
    }
}

/// Who a change of level concerns.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    WholeApp,
    TopState,
}

impl World {
    /// Whether the app is suspended, in the background or in the foreground.
    pub fn lifecycle(&self) -> Lifecycle {
        let states = &self.states;
        states.lifecycle.unwrap_or(states.wanted_lifecycle)
    }

    /// What the host has asked for, which the next frame brings about.
    pub(in crate::kernel) fn wanted_lifecycle(&mut self) -> &mut Lifecycle {
        &mut self.states.wanted_lifecycle
    }

    pub(super) fn lower_lifecycle(&mut self, wanted: Lifecycle) {
        while let Some(now) = self.states.lifecycle.filter(|&now| now > wanted) {
            let (next, call) = match now {
                Lifecycle::Foreground => (Lifecycle::Background, Call::OnApplicationFocus(false)),
                _ => (Lifecycle::Suspended, Call::OnApplicationPause(true)),
            };
            self.states.lifecycle = Some(next);
            self.broadcast(call);
            self.descend(next.level(), Scope::WholeApp);
        }
    }

    pub(super) fn raise_lifecycle(&mut self, wanted: Lifecycle) {
        if self.states.lifecycle >= Some(wanted) {
            return;
        }
        // Starting is not the end of a pause.
        let has_started = self.states.lifecycle.is_some();
        let steps = [
            (Lifecycle::Background, Call::OnApplicationPause(false)),
            (Lifecycle::Foreground, Call::OnApplicationFocus(true)),
        ];
        for (next, call) in steps {
            if next <= wanted && self.states.lifecycle < Some(next) {
                self.states.lifecycle = Some(next);
                self.raise_top_state();
                self.ascend(next.level(), Scope::WholeApp);
                if has_started {
                    self.broadcast(call);
                }
            }
        }
    }

    pub(super) fn lower_app_for_good(&mut self) {
        self.descend(LifecycleStage::Resumed, Scope::WholeApp);
        self.descend(LifecycleStage::Present, Scope::WholeApp);
    }

    /// Brings the top state to where the app stands.
    pub(super) fn raise_top_state(&mut self) {
        self.uncover_only(Some(self.state_depth()));
        for level in [LifecycleStage::Resumed, LifecycleStage::Foreground] {
            if level <= self.stack_status.app_level && level > self.top_entry().level {
                self.ascend(level, Scope::TopState);
            }
        }
    }

    /// Backgrounds and suspends the top state, as far as it had been brought up.
    pub(super) fn lower_top_state(&mut self) {
        for level in [LifecycleStage::Resumed, LifecycleStage::Present] {
            if level < self.top_entry().level {
                self.descend(level, Scope::TopState);
            }
        }
    }

    pub(super) fn top_entry(&mut self) -> &mut StackEntry {
        let depth = self.state_depth();
        &mut self.stack_status.entries[depth]
    }

    /// The systems and the heads in scope, each in constructive order.
    fn parties(&mut self, scope: Scope) -> (Vec<ComponentId>, Vec<ComponentId>) {
        let app =
            if scope == Scope::WholeApp { self.members(Owner::App) } else { Default::default() };
        let top = self.members(Owner::TopState);
        let systems = app.systems.into_iter().chain(top.systems).collect();
        (systems, top.head.into_iter().chain(app.head).collect())
    }

    fn ascend(&mut self, level: LifecycleStage, scope: Scope) {
        let (systems, heads) = self.parties(scope);
        systems.into_iter().for_each(|system| self.move_to_stage(system, |_| level));
        self.set_script_level(level, scope);
        self.sync_all_stages(true);
        heads.into_iter().for_each(|head| self.move_to_stage(head, |_| level));
    }

    fn descend(&mut self, level: LifecycleStage, scope: Scope) {
        if scope == Scope::WholeApp && self.stack_status.app_level <= level {
            return;
        }
        let (systems, heads) = self.parties(scope);
        heads.into_iter().rev().for_each(|head| self.move_to_stage(head, |_| level));
        self.set_script_level(level, scope);
        self.sync_all_stages(false);
        systems.into_iter().rev().for_each(|system| self.move_to_stage(system, |_| level));
    }

    fn set_script_level(&mut self, level: LifecycleStage, scope: Scope) {
        self.top_entry().level = level;
        if scope == Scope::WholeApp {
            self.stack_status.app_level = level;
        }
    }
}
