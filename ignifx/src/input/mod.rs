//! Keys, mouse, gamepads and named actions, as plain data.
//!
//! A window, a test or a replay sends [`InputEvent`]s through [`InputMut`]. They are applied
//! together, early in the next frame, and scripts read the result through [`Input`].
//!
//! ```
//! use ignifx::prelude::*;
//!
//! let mut app = App::builder().action("dash", (Key::ShiftLeft, PadButton::East)).build()?;
//! app.world_mut().input_mut().press(Key::D).tap(Key::ShiftLeft);
//! app.step(1.0 / 60.0)?;
//! let input = app.world().input();
//! assert!(input.pressed("dash") && !input.held("dash"));
//! assert_eq!(input.axis2("move"), Vec2::X);
//! # Ok::<(), ignifx::Error>(())
//! ```

mod binding;
mod bindings;
mod button;
mod button_state;
mod capture;
mod codes;
mod devices;
mod event;
mod player;
mod read;
mod replay;
mod systems;
mod unknown_keys;
mod write;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub use binding::{Binding, IntoBindings};
pub use bindings::Bindings;
pub use button::{Button, Key, MouseButton, PadAxis, PadButton};
pub use event::InputEvent;
pub use read::{Input, Pressable};
pub use write::{CursorMode, InputMut};

use self::devices::Devices;
use self::player::Player;
use self::systems::{ErrorQueue, latch_frame, latch_step, report_errors};
use crate::{AppBuilder, CaptureReport, Phase, RestoreCause, Result, Subsystem, World};

/// The order in [`Phase::PreUpdate`] at which waiting events become the frame's input. A system
/// with a lower order can still add to them, or take from them.
pub const LATCH_ORDER: i32 = -1000;

#[derive(Clone, Default)]
pub(crate) struct InputState {
    /// For the next frame.
    queue: Vec<InputEvent>,
    /// What reached this frame.
    events: Vec<InputEvent>,
    devices: Devices,
    players: BTreeMap<u8, Player>,
    /// The bindings that the builder gave. A save game holds only what differs from them.
    declared: Rc<BTreeMap<u8, Bindings>>,
    /// Whether real devices send the events, so that no restore can change what is held.
    is_live: bool,
    cursor: CursorMode,
    /// Reading takes `&self`, so its errors wait here for the end of the frame. Snapshots share it.
    errors: Rc<RefCell<ErrorQueue>>,
}

built_in!(InputState: input_state, input_state_mut);

impl Subsystem for InputState {
    const NAME: &'static str = "input";
    type State = Self;

    fn install(app: AppBuilder) -> AppBuilder {
        app.configure(|world| world.input_state_mut().declare(0, |it| *it = Bindings::standard()))
            .input_source::<Self>()
            .system(Phase::PreUpdate.order(LATCH_ORDER).in_edit_mode(), latch_frame)
            .system(Phase::FixedUpdate.order(i32::MIN), latch_step)
            .system(Phase::PreRender.order(i32::MAX).in_edit_mode(), report_errors)
    }

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Self> {
        Ok(world.input_state().clone())
    }

    fn restore(snapshot: Self, world: &mut World, cause: RestoreCause) -> Result {
        // The devices and the player's bindings outlast play mode.
        if cause != RestoreCause::Stop {
            snapshot.restore_into(world, cause);
        }
        Ok(())
    }
}
