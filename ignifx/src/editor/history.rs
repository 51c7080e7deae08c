//! Undo and redo.

use std::collections::VecDeque;

use super::change::Change;
use crate::{Result, World};

/// How many steps can be undone.
const DEPTH: usize = 500;

#[derive(Default)]
pub(super) struct History {
    undo: VecDeque<Change>,
    redo: VecDeque<Change>,
    /// Whether the latest step belongs to a drag that is still removed on.
    in_gesture: bool,
}

impl History {
    pub(super) fn perform(&mut self, world: &mut World, change: Change) -> Result {
        let inverse = self.apply(world, change)?;
        self.redo.clear();
        let in_gesture = std::mem::replace(&mut self.in_gesture, true);
        let step = match self.undo.back_mut().filter(|_| in_gesture) {
            Some(last) => last.merge(inverse),
            None => Some(inverse),
        };
        self.undo.extend(step);
        if self.undo.len() > DEPTH {
            self.undo.pop_front();
        }
        Ok(())
    }

    pub(super) fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// A step whose subject the game has destroyed fails, and is dropped.
    pub(super) fn undo(&mut self, world: &mut World) -> Result {
        self.step(world, |it| &mut it.undo, |it| &mut it.redo)
    }

    pub(super) fn redo(&mut self, world: &mut World) -> Result {
        self.step(world, |it| &mut it.redo, |it| &mut it.undo)
    }

    fn step(
        &mut self,
        world: &mut World,
        from: fn(&mut Self) -> &mut VecDeque<Change>,
        to: fn(&mut Self) -> &mut VecDeque<Change>,
    ) -> Result {
        self.end_gesture();
        let Some(change) = from(self).pop_back() else { return Ok(()) };
        let inverse = self.apply(world, change)?;
        to(self).push_back(inverse);
        Ok(())
    }

    fn apply(&mut self, world: &mut World, change: Change) -> Result<Change> {
        let mut remaps = Vec::new();
        let inverse = change.apply(world, &mut remaps);
        for remap in remaps {
            self.undo.iter_mut().chain(&mut self.redo).for_each(|step| step.remap(remap));
            remap.update_references(world)?;
        }
        inverse
    }
}
