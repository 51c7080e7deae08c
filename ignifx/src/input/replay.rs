//! Input in recordings.

use serde::{Deserialize, Deserializer, Serialize};

use super::bindings::Overrides;
use super::devices::Screen;
use super::player::Player;
use super::{InputEvent, InputState};
use crate::World;
use crate::replay::InputSource;

/// What a recording needs besides the events.
#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    #[serde(deserialize_with = "usable")]
    screen: Screen,
    #[serde(default)]
    players: Vec<PlayerSetup>,
}

fn usable<'de, D: Deserializer<'de>>(input: D) -> Result<Screen, D::Error> {
    let screen = Some(Screen::deserialize(input)?).filter(|it| it.is_usable());
    screen.ok_or_else(|| serde::de::Error::custom("its screen has no size"))
}

/// A player's bindings and gamepad.
#[derive(Serialize, Deserialize)]
struct PlayerSetup {
    number: u8,
    bindings: Overrides,
    pad: u8,
    #[serde(rename = "isChosen")]
    is_customized: bool,
}

impl InputSource for InputState {
    type Setup = Setup;
    type Event = InputEvent;

    fn setup(world: &World) -> Setup {
        let InputState { players, declared, devices, .. } = world.input_state();
        let setup = |(&number, player): (&u8, &Player)| {
            let Player { next_pad: pad, is_customized, .. } = *player;
            let bindings = player.overrides(declared.get(&number));
            PlayerSetup { number, bindings, pad, is_customized }
        };
        Setup { screen: devices.screen, players: players.iter().map(setup).collect() }
    }

    /// Actions that `setup` lacks stay, since a demo may be older than the game.
    fn apply_setup(world: &mut World, setup: &Setup) {
        let players = &mut world.input_state_mut().players;
        for &PlayerSetup { number, ref bindings, pad, is_customized } in &setup.players {
            let player = players.entry(number).or_insert_with(|| Player::new(pad));
            player.rebind(player.bindings.clone().with_overrides(bindings.clone()), pad);
            player.is_customized = is_customized;
        }
    }

    fn seek<'a>(world: &mut World, setup: &Setup, earlier: impl Iterator<Item = &'a InputEvent>) {
        let screen = &mut world.input_state_mut().devices.screen;
        *screen = setup.screen;
        earlier.for_each(|event| screen.apply(event));
    }

    fn pending(world: &World) -> &[InputEvent] {
        &world.input_state().queue
    }

    fn replace_pending(world: &mut World, events: &[InputEvent]) {
        let mut input = world.input_mut();
        input.intercept(|_| true);
        events.iter().for_each(|event| _ = input.send(event.clone()));
    }
}
