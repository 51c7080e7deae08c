//! Input in snapshots and save games.

use std::collections::BTreeMap;

use glam::Vec2;

use super::bindings::Overrides;
use super::button_state::ButtonState;
use super::devices::Devices;
use super::player::{Action, Player};
use super::{
    Binding, Bindings, Button, CursorMode, InputEvent, InputState, Key, MouseButton, PadAxis,
    PadButton,
};
use crate::capture::{Capture, Data, Loader, Saver, Serde};
use crate::{Requester, RestoreCause, Result, World};

/// Saves these as settings files spell them.
macro_rules! by_serde {
    ($($type:ty),*) => {
        capture_as! { $($type => Serde<Self>: |it| Serde(Clone::clone(it)), |read| read.0;)* }
    };
}

by_serde!(Key, MouseButton, PadButton, PadAxis, Button, Binding, Bindings, InputEvent, CursorMode);

impl InputState {
    /// Restores what belongs to the game, and leaves what is the player's or the host's.
    pub(super) fn restore_into(mut self, world: &mut World, cause: RestoreCause) {
        let asked_by_game = world.restore_requester() == Requester::Game;
        let is_seeking_replay = world.is_replaying() && !asked_by_game;
        let state = world.input_state_mut();
        // With a person playing, a key that was down in the snapshot would never get its release.
        // A reload goes on from the same moment, so its devices are still right.
        let keeps_devices =
            cause != RestoreCause::Reload && (asked_by_game || state.is_live && !is_seeking_replay);
        for (number, now) in std::mem::take(&mut state.players) {
            let keeps_bindings = match cause {
                // A rollback reruns its frames, which repeat the changes made in them.
                RestoreCause::Rewind => {
                    let before = self.players.get(&number).map_or(0, |it| it.edits_outside_frames);
                    keeps_devices || before != now.edits_outside_frames
                }
                RestoreCause::Load => now.is_customized && !is_seeking_replay,
                _ => false,
            };
            let Some(mut player) = self.players.remove(&number) else {
                state.players.extend(keeps_bindings.then_some((number, now)));
                continue;
            };
            if keeps_bindings {
                player.rebind(now.bindings.clone(), now.next_pad);
            }
            player.is_customized |= now.is_customized;
            player.edits_outside_frames = now.edits_outside_frames;
            if keeps_devices {
                player.stale =
                    now.stale || (&now.bindings, now.pad) != (&player.bindings, player.next_pad);
                (player.actions, player.pad) = (now.actions, now.pad);
            }
            state.players.insert(number, player);
        }
        for (number, mut absent) in self.players {
            if keeps_devices {
                (absent.stale, absent.actions) = (true, Vec::new());
            }
            state.players.insert(number, absent);
        }
        if !keeps_devices {
            self.devices.screen = state.devices.screen;
            (state.queue, state.events, state.devices) = (self.queue, self.events, self.devices);
        }
        state.cursor = self.cursor;
    }
}

#[derive(Capture)]
struct SavedInput {
    #[capture(rename = "queued")]
    queue: Vec<InputEvent>,
    events: Vec<InputEvent>,
    devices: Devices,
    players: BTreeMap<u8, SavedPlayer>,
    cursor: CursorMode,
}

#[derive(Capture)]
struct SavedPlayer {
    pad: u8,
    next_pad: u8,
    /// Only the actions that differ from the builder's, so that a new build can change the others.
    rebound: Overrides,
    is_rebinding: bool,
    actions: BTreeMap<String, SavedAction>,
}

#[derive(Capture)]
struct SavedAction {
    #[capture(rename = "switch")]
    state: ButtonState,
    level: Vec2,
}

impl SavedPlayer {
    fn of(player: &Player, declared: Option<&Bindings>) -> Self {
        let mut rebound = player.overrides(declared);
        rebound.retain(|name, now| now.as_deref() != declared.and_then(|it| it.get(name)));
        let action =
            |it: &Action| (it.name.clone(), SavedAction { state: it.state, level: it.level });
        Self {
            pad: player.pad,
            next_pad: player.next_pad,
            rebound,
            is_rebinding: player.stale,
            actions: player.actions.iter().map(action).collect(),
        }
    }

    /// Bindings and pads are settings, so the state hash leaves them out.
    fn without_settings(self) -> Self {
        Self { pad: 0, next_pad: 0, rebound: BTreeMap::new(), is_rebinding: false, ..self }
    }

    fn into_player(self, declared: Bindings) -> Player {
        let is_customized = !self.rebound.is_empty();
        let bindings = declared.with_overrides(self.rebound);
        let has_other_actions = !bindings.iter().map(|it| it.0).eq(self.actions.keys());
        let actions = self.actions.into_iter().map(|(name, SavedAction { state, level })| {
            let usable =
                bindings.get(&name).into_iter().flatten().filter(|it| it.fault().is_none());
            Action { bindings: usable.copied().collect(), name, state, level }
        });
        let (actions, stale) = (actions.collect(), self.is_rebinding || has_other_actions);
        let Self { pad, next_pad, .. } = self;
        Player { bindings, next_pad, stale, actions, pad, is_customized, edits_outside_frames: 0 }
    }
}

impl Capture for InputState {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let Self { queue, events, devices, players, declared, cursor, .. } = self.clone();
        let players = players.iter().map(|(at, player)| {
            let player = SavedPlayer::of(player, declared.get(at));
            (*at, if saver.is_for_hashing() { player.without_settings() } else { player })
        });
        SavedInput { queue, events, devices, players: players.collect(), cursor }.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let SavedInput { mut queue, events, devices, players, cursor } =
            SavedInput::load(data, loader)?;
        queue.retain(InputEvent::is_usable);
        let declared = loader.world().input_state().declared.clone();
        let saved = players.into_iter().map(|(number, saved)| {
            (number, saved.into_player(declared.get(&number).cloned().unwrap_or_default()))
        });
        let fresh = |(&number, bindings): (&u8, &Bindings)| {
            (number, Player { bindings: bindings.clone(), ..Player::new(number) })
        };
        let mut players: BTreeMap<_, _> = declared.iter().map(fresh).collect();
        players.extend(saved);
        Ok(Self { queue, events, devices, players, declared, cursor, ..Self::default() })
    }
}
