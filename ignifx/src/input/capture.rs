//! Input in snapshots and save games.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;

use super::devices::{Devices, Screen};
use super::player::{Action, Player};
use super::state::InputState;
use super::switch::Switch;
use super::{
    Binding, Bindings, Button, CursorMode, InputEvent, Key, MouseButton, PadAxis, PadButton,
};
use crate::capture::{Capture, Data, Loader, Saver, load_by_serde, save_by_serde};
use crate::world::{Obstacle, Part, PartType};
use crate::{Result, World};

/// These are saved as settings files spell them.
macro_rules! by_serde {
    ($($type:ty),*) => {$(
        impl Capture for $type {
            #[inline]
            fn copy(&self) -> Result<Self> {
                Ok(Clone::clone(self))
            }

            fn save(&self, _: &mut Saver) -> Result<Data> {
                save_by_serde(self)
            }

            fn load(data: &Data, _: &mut Loader) -> Result<Self> {
                load_by_serde(data)
            }
        }
    )*};
}

by_serde!(Key, MouseButton, PadButton, PadAxis, Button, Binding, Bindings, InputEvent, CursorMode);

#[derive(Clone, Default)]
struct Controls {
    queue: Vec<InputEvent>,
    events: Vec<InputEvent>,
    devices: Devices,
    players: BTreeMap<u8, Player>,
    declared: Rc<BTreeMap<u8, Bindings>>,
    cursor: CursorMode,
    origin: Origin,
}

#[derive(Clone, Copy, Default)]
enum Origin {
    #[default]
    Snapshot,
    SaveGame,
    HotReload,
}

inventory::submit!(PartType::new::<Controls>(0));

impl Part for Controls {
    const NAME: &'static str = "input";

    fn of(world: &mut World, _: &mut Vec<Obstacle>) -> Result<Self> {
        let InputState { queue, events, devices, players, declared, cursor, .. } = world.resource();
        Ok(Self {
            queue: queue.clone(),
            events: events.clone(),
            devices: devices.clone(),
            players: players.clone(),
            declared: declared.clone(),
            cursor: *cursor,
            origin: Origin::Snapshot,
        })
    }

    fn restore(mut self, world: &mut World, asked_by_game: bool) {
        let is_seeking_replay = world.saving.cue.is_some() && !asked_by_game;
        let state = world.resource_mut::<InputState>();
        let is_played = asked_by_game || state.is_live;
        for (number, now) in std::mem::take(&mut state.players) {
            let keeps_bindings = match self.origin {
                // A rollback runs the same frames again, which make their own changes again.
                Origin::Snapshot => {
                    let before = self.players.get(&number).map_or(0, |it| it.outside_choices);
                    is_played || before != now.outside_choices
                }
                Origin::SaveGame => now.is_chosen && !is_seeking_replay,
                Origin::HotReload => false,
            };
            let Some(mut player) = self.players.remove(&number) else {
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
        for (number, mut absent) in self.players {
            if is_played {
                (absent.stale, absent.actions) = (true, Vec::new());
            }
            state.players.insert(number, absent);
        }
        if !is_played {
            self.devices.screen = state.devices.screen;
            (state.queue, state.events, state.devices) = (self.queue, self.events, self.devices);
        }
        state.cursor = self.cursor;
    }
}

impl World {
    pub(crate) fn screen(&self) -> Screen {
        self.resource::<InputState>().devices.screen
    }

    pub(crate) fn set_screen(&mut self, screen: Screen) {
        self.resource_mut::<InputState>().devices.screen = screen;
    }

    /// Says whether real devices send the input, and returns what was said before.
    pub(crate) fn set_input_live(&mut self, is_live: bool) -> bool {
        std::mem::replace(&mut self.resource_mut::<InputState>().is_live, is_live)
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
        let Self { queue, events, devices, players, declared, cursor, .. } = self.clone();
        let players = players.iter().map(|(at, player)| {
            let player = SavedPlayer::of(player, declared.get(at));
            (*at, if saver.is_for_comparing { player.for_comparing() } else { player })
        });
        Saved { queued: queue, events, devices, players: players.collect(), cursor }.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let Saved { queued: mut queue, events, devices, players, cursor } =
            Saved::load(data, loader)?;
        queue.retain(InputEvent::is_usable);
        let declared = loader.world.resource::<InputState>().declared.clone();
        let saved = players.into_iter().map(|(number, saved)| {
            (number, saved.into_player(declared.get(&number).cloned().unwrap_or_default()))
        });
        let fresh = declared.iter().map(|(&number, it)| (number, Player::new(number, it.clone())));
        let mut players: BTreeMap<_, _> = fresh.collect();
        players.extend(saved);
        let origin =
            if loader.tolerance.takes_survivors { Origin::HotReload } else { Origin::SaveGame };
        Ok(Self { queue, events, devices, players, declared, cursor, origin })
    }
}
