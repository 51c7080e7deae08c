//! Input: devices, actions, the fixed-step form, and mistakes.

mod actions;
mod devices;
mod fixed;
mod mistakes;

use ignifx::input::{Input, InputMut};
use ignifx::prelude::*;

const DT: f32 = 1.0 / 60.0;

fn strict(builder: AppBuilder) -> App {
    builder.strict().build().unwrap()
}

/// Runs a frame after `send`, and gives that frame's input.
fn frame(app: &mut App, send: impl FnOnce(&mut InputMut)) -> Input<'_> {
    send(&mut app.world_mut().input_mut());
    app.step(DT).unwrap();
    app.world().input()
}

/// Pressed, held and released.
fn phases(input: Input, what: impl ignifx::input::Pressable + Copy) -> [bool; 3] {
    [input.pressed(what), input.held(what), input.released(what)]
}
