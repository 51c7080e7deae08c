//! Undo and redo.

use std::collections::VecDeque;

use super::change::Change;
use crate::{Result, World};

/// How many steps can be undone.
const DEPTH: usize = 500;

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub(super) struct History {
    /// By the [`Direction`] that takes them.
    steps: [VecDeque<Change>; 2],
    /// Whether the latest step belongs to a drag that is still going on.
    in_gesture: bool,
}

impl History {
    pub fn perform(&mut self, world: &mut World, change: Change) -> Result {
        let inverse = self.apply(world, change)?;
        let [undo, redo] = &mut self.steps;
        redo.clear();
        let in_gesture = std::mem::replace(&mut self.in_gesture, true);
        let step = match undo.back_mut().filter(|_| in_gesture) {
            Some(last) => last.merge(inverse),
            None => Some(inverse),
        };
        undo.extend(step);
        if undo.len() > DEPTH {
            undo.pop_front();
        }
        Ok(())
    }

    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    pub fn can_step(&self, direction: Direction) -> bool {
        !self.steps[direction as usize].is_empty()
    }

    /// A step whose subject the game has destroyed fails, and is dropped.
    pub fn step(&mut self, world: &mut World, direction: Direction) -> Result {
        self.end_gesture();
        let Some(change) = self.steps[direction as usize].pop_back() else { return Ok(()) };
        let inverse = self.apply(world, change)?;
        self.steps[1 - direction as usize].push_back(inverse);
        Ok(())
    }

    fn apply(&mut self, world: &mut World, change: Change) -> Result<Change> {
        let mut remaps = Vec::new();
        let inverse = change.apply(world, &mut remaps);
        for remap in remaps {
            self.steps.iter_mut().flatten().for_each(|step| step.remap(remap));
            remap.update_references(world)?;
        }
        inverse
    }
}
