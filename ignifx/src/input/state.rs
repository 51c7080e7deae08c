//! A world's input, and the systems that move it along.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::devices::Devices;
use super::player::Player;
use super::{Bindings, CursorMode, InputEvent};
use crate::{Error, Failure, FailureSource, World};

pub(crate) struct InputState {
    /// For the next frame.
    pub(super) queue: Vec<InputEvent>,
    /// What reached this frame.
    pub(super) events: Vec<InputEvent>,
    pub(super) devices: Devices,
    pub(super) players: BTreeMap<u8, Player>,
    /// The bindings that the builder gave. A save game holds only what differs from them.
    pub(super) declared: Rc<BTreeMap<u8, Bindings>>,
    /// Whether real devices send the events, so that no restore can change what is held.
    pub(super) is_live: bool,
    pub(super) cursor: CursorMode,
    /// Reading takes `&self`, so its mistakes wait here for the end of the frame.
    pub(super) mistakes: RefCell<Mistakes>,
}

impl Default for InputState {
    fn default() -> Self {
        Self {
            queue: Vec::new(),
            events: Vec::new(),
            devices: Devices::default(),
            players: BTreeMap::from([(0, Player::new(0, Bindings::standard()))]),
            declared: Rc::new(BTreeMap::from([(0, Bindings::standard())])),
            is_live: false,
            cursor: CursorMode::default(),
            mistakes: RefCell::default(),
        }
    }
}

crate::standard::built_in!(pub(super) InputState: input_state, input_state_mut);

#[derive(Clone, Default)]
pub(super) struct Mistakes {
    /// The code's number, the player, and the action or message of each that has been noted.
    seen: BTreeMap<(u16, u8), BTreeSet<String>>,
    unreported: Vec<Error>,
}

impl Mistakes {
    /// Notes a mistake unless it has been noted before, in which case nothing is allocated.
    pub(super) fn note(
        &mut self,
        code: crate::Code,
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

impl World {
    /// Changes a player's bindings as a part of describing the app.
    pub(super) fn declare_bindings(&mut self, player: u8, change: impl FnOnce(&mut Bindings)) {
        let state = self.input_state_mut();
        let bindings = &mut state.player_mut(player).bindings;
        change(bindings);
        let bindings = bindings.clone();
        Rc::make_mut(&mut state.declared).insert(player, bindings);
    }
}

impl InputState {
    /// The player, whose bindings or pad are about to be changed.
    pub(super) fn choose(&mut self, number: u8, is_in_frame: bool) -> &mut Player {
        let player = self.player_mut(number);
        player.is_chosen = true;
        player.outside_choices = player.outside_choices.wrapping_add(u32::from(!is_in_frame));
        player
    }

    fn player_mut(&mut self, number: u8) -> &mut Player {
        let player =
            self.players.entry(number).or_insert_with(|| Player::new(number, Bindings::new()));
        player.stale = true;
        player
    }
}

pub(super) fn latch_frame(world: &mut World, _: f32) {
    let stepping = world.mode() == crate::Mode::Play
        && !world.time().is_paused()
        && world.time().time_scale() > 0.0;
    let InputState { queue, events, devices, players, mistakes, .. } = world.input_state_mut();
    devices.begin_frame();
    for (&number, player) in players.iter_mut() {
        player.begin_frame(devices, |error| {
            let message = error.message();
            mistakes.get_mut().note(error.code(), number, message, || message.to_owned());
        });
    }
    events.clear();
    events.append(queue);
    for event in events {
        // Actions follow each event, so that a tap shorter than a frame is not lost.
        devices.apply(event, stepping, |devices| {
            players.values_mut().for_each(|player| player.evaluate(devices, stepping));
        });
    }
}

pub(super) fn latch_step(world: &mut World, _: f32) {
    let InputState { devices, players, .. } = world.input_state_mut();
    devices.begin_step();
    let actions = players.values_mut().flat_map(|player| &mut player.actions);
    actions.for_each(|action| action.switch.begin_step());
}

pub(super) fn report_mistakes(world: &mut World, _: f32) {
    let mistakes = world.input_state_mut().mistakes.get_mut();
    for error in std::mem::take(&mut mistakes.unreported) {
        world.report(Failure::new(FailureSource::Input, "reading input", error));
    }
}
