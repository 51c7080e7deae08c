//! The systems that apply the queued events, and report errors.

use std::collections::{BTreeMap, BTreeSet};

use super::InputState;
use crate::{Code, Error, Failure, FailureSource, Mode, World};

/// Reports each error once, since a script that makes one makes it every frame.
#[derive(Default)]
pub(super) struct ErrorQueue {
    /// By error code and player: the actions or messages that have been reported.
    seen: BTreeMap<(u16, u8), BTreeSet<String>>,
    unreported: Vec<Error>,
}

impl ErrorQueue {
    /// Allocates nothing for an error that it has seen before.
    pub(super) fn push_once(
        &mut self,
        code: Code,
        player: u8,
        about: &str,
        message: impl FnOnce() -> String,
    ) {
        let seen = self.seen.entry((code.number(), player)).or_default();
        if !seen.contains(about) {
            seen.insert(about.to_owned());
            self.unreported.push(Error::new(code, message()));
        }
    }
}

/// Makes the queued events this frame's input.
pub(super) fn latch_frame(world: &mut World, _: f32) {
    // Whether fixed steps are running, and so should see these events.
    let stepping =
        world.mode() == Mode::Play && !world.time().is_paused() && world.time().time_scale() > 0.0;
    let InputState { queue, events, devices, players, errors, .. } = world.input_state_mut();
    devices.begin_frame();
    for (&number, player) in players.iter_mut() {
        player.begin_frame(devices, |error| {
            let message = error.message();
            errors.borrow_mut().push_once(error.code(), number, message, || message.to_owned());
        });
    }
    events.clear();
    events.append(queue);
    for event in events {
        // Actions are evaluated after each event, so that a tap shorter than a frame is not lost.
        devices.apply(event, stepping, |devices| {
            players.values_mut().for_each(|player| player.evaluate(devices, stepping));
        });
    }
}

/// Gives a fixed step what no earlier one has seen.
pub(super) fn latch_step(world: &mut World, _: f32) {
    let InputState { devices, players, .. } = world.input_state_mut();
    devices.begin_step();
    let actions = players.values_mut().flat_map(|player| &mut player.actions);
    actions.for_each(|action| action.state.begin_step());
}

pub(super) fn report_errors(world: &mut World, _: f32) {
    let errors = std::mem::take(&mut world.input_state().errors.borrow_mut().unreported);
    for error in errors {
        world.report(Failure::new(FailureSource::Input, "reading input", error));
    }
}
