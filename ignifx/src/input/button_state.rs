//! The state of a button or an action, for frames and for fixed steps.

/// Whether something went down, and whether it went up. A quick tap does both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Edges {
    pub(super) pressed: bool,
    pub(super) released: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ButtonState {
    pub(super) held: bool,
    pub(super) frame: Edges,
    pub(super) step: Edges,
    /// Edges that no fixed step has seen yet.
    pending_presses: u16,
    pending_releases: u16,
    /// Whether the latest press was queued for a fixed step, so that its release must be too.
    press_was_queued: bool,
}

record! {
    Edges { pressed: "pressed", released: "released" }
    ButtonState {
        held: "held",
        frame: "frame",
        step: "step",
        pending_presses: "owedPresses",
        pending_releases: "owedReleases",
        press_was_queued: "stepsKnow",
    }
}

impl ButtonState {
    /// A press is kept for a fixed step only if `stepping`, so that one made in a pause menu does
    /// not fire when the game resumes.
    pub(super) fn set(&mut self, down: bool, stepping: bool) {
        if std::mem::replace(&mut self.held, down) == down {
            return;
        }
        if down {
            self.frame.pressed = true;
            self.press_was_queued = stepping;
            self.pending_presses = self.pending_presses.saturating_add(stepping.into());
        } else {
            self.frame.released = true;
            let was_queued = std::mem::take(&mut self.press_was_queued);
            self.pending_releases = self.pending_releases.saturating_add(was_queued.into());
        }
    }

    pub(super) fn begin_frame(&mut self) {
        (self.frame, self.step) = Default::default();
    }

    /// Hands one step at most one edge of each kind, so that two presses are seen as two.
    pub(super) fn begin_step(&mut self) {
        self.step =
            Edges { pressed: self.pending_presses > 0, released: self.pending_releases > 0 };
        self.pending_presses = self.pending_presses.saturating_sub(1);
        self.pending_releases = self.pending_releases.saturating_sub(1);
    }

    pub(super) fn is_idle(&self) -> bool {
        *self == Self::default()
    }
}
