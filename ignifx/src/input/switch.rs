//! The state of anything that is either up or down.

/// Whether something went down, and whether it went up. A quick tap does both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Edges {
    pub(super) pressed: bool,
    pub(super) released: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Switch {
    pub(super) held: bool,
    pub(super) frame: Edges,
    pub(super) step: Edges,
    /// Edges that no fixed step has seen yet.
    owed_presses: u16,
    owed_releases: u16,
    /// Whether fixed steps were told of the latest press, and so must be told of its release.
    steps_know: bool,
}

crate::capture::record! {
    Edges { pressed: "pressed", released: "released" }
    Switch {
        held: "held",
        frame: "frame",
        step: "step",
        owed_presses: "owedPresses",
        owed_releases: "owedReleases",
        steps_know: "stepsKnow",
    }
}

impl Switch {
    /// A press is kept for a fixed step only if `stepping`, so that one made in a pause menu does
    /// not go off when the game resumes.
    pub(super) fn set(&mut self, down: bool, stepping: bool) {
        if std::mem::replace(&mut self.held, down) == down {
            return;
        }
        if down {
            self.frame.pressed = true;
            self.steps_know = stepping;
            self.owed_presses = self.owed_presses.saturating_add(stepping.into());
        } else {
            self.frame.released = true;
            let owed = std::mem::take(&mut self.steps_know);
            self.owed_releases = self.owed_releases.saturating_add(owed.into());
        }
    }

    pub(super) fn begin_frame(&mut self) {
        (self.frame, self.step) = Default::default();
    }

    /// Hands one step at most one edge of each kind, so that two presses are seen as two.
    pub(super) fn begin_step(&mut self) {
        self.step = Edges { pressed: self.owed_presses > 0, released: self.owed_releases > 0 };
        self.owed_presses = self.owed_presses.saturating_sub(1);
        self.owed_releases = self.owed_releases.saturating_sub(1);
    }

    pub(super) fn is_at_rest(&self) -> bool {
        *self == Self::default()
    }
}
