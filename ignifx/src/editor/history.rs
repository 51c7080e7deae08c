//! Undo and redo.

use std::collections::VecDeque;

use super::change::Change;
use crate::{Result, World};

/// How many steps can be undone.
const DEPTH: usize = 500;

#[derive(Default)]
pub(in crate::editor) struct History {
    undo: VecDeque<Change>,
    redo: VecDeque<Change>,
    /// Whether the latest step belongs to a drag that is still going on.
    in_gesture: bool,
}

impl History {
    pub(super) fn perform(&mut self, world: &mut World, change: Change) -> Result {
        let inverse = self.apply(world, change)?;
        self.redo.clear();
        let in_gesture = std::mem::replace(&mut self.in_gesture, true);
        if !(in_gesture && self.undo.back().is_some_and(|last| last.continues(&inverse))) {
            self.undo.push_back(inverse);
        }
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
        self.replay(world, |it| &mut it.undo, |it| &mut it.redo)
    }

    pub(super) fn redo(&mut self, world: &mut World) -> Result {
        self.replay(world, |it| &mut it.redo, |it| &mut it.undo)
    }

    fn replay(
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
        let mut all_reborn = Vec::new();
        let inverse = change.apply(world, &mut all_reborn);
        for reborn in all_reborn {
            self.undo.iter_mut().chain(&mut self.redo).for_each(|step| step.follow(reborn));
            reborn.mend_references(world)?;
        }
        inverse
    }
}
