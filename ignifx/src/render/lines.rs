//! Debug lines.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::World;
use crate::schema::Color;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LineEnd {
    position: Vec3,
    color: [f32; 4],
}

#[derive(Default)]
pub(super) struct Lines {
    of_frame: Vec<LineEnd>,
    /// They last until the next step, or they would flicker in frames that run none.
    of_fixed_step: Vec<LineEnd>,
}

impl Lines {
    pub fn take(&mut self) -> Vec<LineEnd> {
        self.of_frame.extend(&self.of_fixed_step);
        std::mem::take(&mut self.of_frame)
    }
}

pub(super) fn clear_fixed_lines(world: &mut World, _dt: f32) {
    world.rendering_mut().lines.get_mut().of_fixed_step.clear();
}

impl World {
    /// Draws a thin line in the world for one frame, or from a fixed step until the next one.
    /// Headless, it does nothing.
    pub fn draw_line(&self, from: Vec3, to: Vec3, color: Color) {
        if self.is_headless() {
            return;
        }
        let Lines { of_frame, of_fixed_step } = &mut *self.rendering().lines.borrow_mut();
        let list = if self.time().in_fixed_step() { of_fixed_step } else { of_frame };
        let color = color.to_linear();
        list.extend([from, to].map(|position| LineEnd { position, color }));
    }

    /// Draws the edges of a box along the world's axes, as [`draw_line`](Self::draw_line) does.
    pub fn draw_box(&self, center: Vec3, size: Vec3, color: Color) {
        for [along, a, b] in axis_triples() {
            for side in [a + b, a - b, b - a, -a - b] {
                let [from, to] = [side - along, side + along].map(|it| center + it * size / 2.0);
                self.draw_line(from, to, color);
            }
        }
    }

    /// Draws a sphere as three circles, as [`draw_line`](Self::draw_line) does.
    pub fn draw_sphere(&self, center: Vec3, radius: f32, color: Color) {
        const SIDES: u8 = 32;
        for [_, a, b] in axis_triples() {
            let point = |side: u8| {
                let (sin, cos) = (f32::from(side) / f32::from(SIDES) * TAU).sin_cos();
                center + (a * cos + b * sin) * radius
            };
            (0..SIDES).for_each(|side| self.draw_line(point(side), point(side + 1), color));
        }
    }
}

/// Each axis, followed by the other two.
fn axis_triples() -> [[Vec3; 3]; 3] {
    [0, 1, 2].map(|first| [0, 1, 2].map(|next| Vec3::AXES[(first + next) % 3]))
}
