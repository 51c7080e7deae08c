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
mod builder;
mod button;
mod capture;
mod codes;
mod devices;
mod event;
mod other_keys;
mod player;
mod read;
mod replay;
mod state;
mod switch;
mod write;

pub use binding::{Binding, IntoBindings};
pub use bindings::Bindings;
pub use button::{Button, Key, MouseButton, PadAxis, PadButton};
pub use event::InputEvent;
pub use read::{Input, Pressable};
pub(crate) use state::InputState;
pub use write::{CursorMode, InputMut};

/// The order in [`Phase::PreUpdate`](crate::Phase::PreUpdate) at which waiting events become the
/// frame's input. A system with a lower order can still add to them, or take from them.
pub const LATCH_ORDER: i32 = -1000;
