//! Input in snapshots and save games.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;

use super::devices::Devices;
use super::player::{Action, Player};
use super::state::{InputState, latch_frame, latch_step, report_mistakes};
use super::switch::Switch;
use super::{
    Binding, Bindings, Button, CursorMode, InputEvent, Key, MouseButton, PadAxis, PadButton,
};
use crate::capture::{Capture, Data, Loader, Saver, Serde};
use crate::{AppBuilder, CaptureReport, Phase, Requester, RestoreCause, Result, Subsystem, World};

/// These are saved as settings files spell them.
macro_rules! by_serde {
    ($($type:ty),*) => {$(
        impl Capture for $type {
            #[inline]
            fn copy(&self) -> Result<Self> {
                Ok(Clone::clone(self))
            }

            fn save(&self, saver: &mut Saver) -> Result<Data> {
                Serde(self.clone()).save(saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                Ok(Serde::load(data, loader)?.0)
            }
        }
    )*};
}

by_serde!(Key, MouseButton, PadButton, PadAxis, Button, Binding, Bindings, InputEvent, CursorMode);

#[derive(Clone, Default)]
pub(crate) struct Controls {
    queue: Vec<InputEvent>,
    events: Vec<InputEvent>,
    devices: Devices,
    players: BTreeMap<u8, Player>,
    declared: Rc<BTreeMap<u8, Bindings>>,
    cursor: CursorMode,
}

impl Subsystem for InputState {
    const NAME: &'static str = "input";
    type State = Controls;

    fn install(app: AppBuilder) -> AppBuilder {
        app.input_source::<Self>()
            .system(Phase::PreUpdate.order(super::LATCH_ORDER).in_edit_mode(), latch_frame)
            .system(Phase::FixedUpdate.order(i32::MIN), latch_step)
            .system(Phase::PreRender.order(i32::MAX).in_edit_mode(), report_mistakes)
    }

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Controls> {
        let InputState { queue, events, devices, players, declared, cursor, .. } =
            world.input_state();
        Ok(Controls {
            queue: queue.clone(),
            events: events.clone(),
            devices: devices.clone(),
            players: players.clone(),
            declared: declared.clone(),
            cursor: *cursor,
        })
    }

    fn restore(mut saved: Controls, world: &mut World, cause: RestoreCause) -> Result {
        if cause == RestoreCause::Stop {
            return Ok(());
        }
        let asked_by_game = world.restore_requester() == Requester::Game;
        let is_seeking_replay = world.is_replaying() && !asked_by_game;
        let state = world.input_state_mut();
        // After a reload the player's hands have not moved, so what was held still is.
        let is_played =
            cause != RestoreCause::Reload && (asked_by_game || state.is_live && !is_seeking_replay);
        for (number, now) in std::mem::take(&mut state.players) {
            let keeps_bindings = match cause {
                // A rollback runs the same frames again, which make their own changes again.
                RestoreCause::Rewind => {
                    let before = saved.players.get(&number).map_or(0, |it| it.outside_choices);
                    is_played || before != now.outside_choices
                }
                RestoreCause::Load => now.is_chosen && !is_seeking_replay,
                _ => false,
            };
            let Some(mut player) = saved.players.remove(&number) else {
                state.players.extend(keeps_bindings.then_some((number, now)));
                continue;
            };
            if keeps_bindings {
                player.rebind(now.bindings.clone(), now.next_pad);
            }
            player.is_chosen |= now.is_chosen;
            player.outside_choices = now.outside_choices;
            if is_played {
                // The player's hands are where they are: a key that was down then would now stick.
                player.stale =
                    now.stale || (&now.bindings, now.pad) != (&player.bindings, player.next_pad);
                (player.actions, player.pad) = (now.actions, now.pad);
            }
            state.players.insert(number, player);
        }
        for (number, mut absent) in saved.players {
            if is_played {
                (absent.stale, absent.actions) = (true, Vec::new());
            }
            state.players.insert(number, absent);
        }
        if !is_played {
            saved.devices.screen = state.devices.screen;
            (state.queue, state.events, state.devices) = (saved.queue, saved.events, saved.devices);
        }
        state.cursor = saved.cursor;
        Ok(())
    }
}

#[derive(Capture)]
struct Saved {
    queued: Vec<InputEvent>,
    events: Vec<InputEvent>,
    devices: Devices,
    players: BTreeMap<u8, SavedPlayer>,
    cursor: CursorMode,
}

#[derive(Capture)]
struct SavedPlayer {
    pad: u8,
    next_pad: u8,
    /// The actions that the game has bound otherwise than the builder did, or has removed.
    rebound: BTreeMap<String, Option<Vec<Binding>>>,
    is_rebinding: bool,
    actions: BTreeMap<String, SavedAction>,
}

#[derive(Capture)]
struct SavedAction {
    switch: Switch,
    level: Vec2,
}

impl SavedPlayer {
    fn of(player: &Player, declared: Option<&Bindings>) -> Self {
        let rebound = player.actions_since(declared).filter_map(|(name, now)| {
            let differs = now != declared.and_then(|it| it.get(name));
            differs.then(|| (name.to_owned(), now.map(<[_]>::to_vec)))
        });
        let action =
            |it: &Action| (it.name.clone(), SavedAction { switch: it.switch, level: it.level });
        Self {
            pad: player.pad,
            next_pad: player.next_pad,
            rebound: rebound.collect(),
            is_rebinding: player.stale,
            actions: player.actions.iter().map(action).collect(),
        }
    }

    /// Bindings and pads are the player's, and so no part of the state hash.
    fn for_comparing(self) -> Self {
        Self { pad: 0, next_pad: 0, rebound: BTreeMap::new(), is_rebinding: false, ..self }
    }

    fn into_player(self, declared: Bindings) -> Player {
        let is_chosen = !self.rebound.is_empty();
        let bindings = declared.changed(self.rebound);
        let has_other_actions = !bindings.iter().map(|it| it.0).eq(self.actions.keys());
        let actions = self.actions.into_iter().map(|(name, SavedAction { switch, level })| {
            let usable =
                bindings.get(&name).into_iter().flatten().filter(|it| it.fault().is_none());
            Action { bindings: usable.copied().collect(), name, switch, level }
        });
        let (actions, stale) = (actions.collect(), self.is_rebinding || has_other_actions);
        let Self { pad, next_pad, .. } = self;
        Player { bindings, next_pad, stale, actions, pad, is_chosen, outside_choices: 0 }
    }
}

impl Capture for Controls {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let Self { queue, events, devices, players, declared, cursor } = self.clone();
        let players = players.iter().map(|(at, player)| {
            let player = SavedPlayer::of(player, declared.get(at));
            (*at, if saver.is_for_hashing() { player.for_comparing() } else { player })
        });
        Saved { queued: queue, events, devices, players: players.collect(), cursor }.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let Saved { queued: mut queue, events, devices, players, cursor } =
            Saved::load(data, loader)?;
        queue.retain(InputEvent::is_usable);
        let declared = loader.world().input_state().declared.clone();
        let saved = players.into_iter().map(|(number, saved)| {
            (number, saved.into_player(declared.get(&number).cloned().unwrap_or_default()))
        });
        let fresh = declared.iter().map(|(&number, it)| (number, Player::new(number, it.clone())));
        let mut players: BTreeMap<_, _> = fresh.collect();
        players.extend(saved);
        Ok(Self { queue, events, devices, players, declared, cursor })
    }
}
