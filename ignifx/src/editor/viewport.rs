//! The part of the screen where the game shows through.

use egui::{Event, PointerButton, Ui};
use glam::Vec2;

use super::session::Requests;
use super::style;
use crate::World;
use crate::input::{InputEvent, MouseButton};
use crate::schema::Color;

/// How long the selection's axes are, as a share of its distance from the camera.
const AXIS_LENGTH: f32 = 0.15;

/// Draws the selection's axes and colliders, and selects what is clicked with Control held.
pub(super) fn show(ui: &Ui, world: &mut World, requests: &mut Requests) {
    let eye = world.world_position(world.main_camera());
    if let (Ok(pose), Ok(eye)) = (world.pose(requests.selected), eye) {
        let (origin, length) = (pose.position(), pose.position().distance(eye) * AXIS_LENGTH);
        for (axis, color) in [pose.right(), pose.up(), pose.forward()].into_iter().zip(style::AXES)
        {
            let color = Color::from_array(color.to_normalized_gamma_f32());
            world.draw_line(origin, origin + axis * length, color);
        }
    }

    #[cfg(feature = "physics")]
    if let Some(selected) = requests.selected {
        world.draw_colliders_of(selected, Color::WHITE);
    }

    let click = ui.input(|input| {
        input.events.iter().find_map(|event| match *event {
            Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed: true,
                modifiers,
            } => modifiers.command.then_some(pos),
            _ => None,
        })
    });
    let Some(click) = click else { return };
    // A click on a panel has been taken from the queue already.
    let mut on_the_game = false;
    world.input_mut().intercept(|event| {
        let is_click = *event == InputEvent::press(MouseButton::Left);
        on_the_game |= is_click;
        is_click
    });
    if on_the_game && let Ok(ray) = world.screen_to_ray(Vec2::new(click.x, click.y)) {
        requests.select = Some(world.pick(ray).map(|pick| pick.entity));
    }
}
