//! The way that a kinematic body has yet to go, and when it is to be where.
//!
//! A frame's fixed steps run before its `update`, so they cannot know where that will put the body.
//! The body therefore follows a frame behind its entity. Only in a frame that is longer than usual
//! does it run out of path, and extrapolate.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use smallvec::{SmallVec, smallvec};

use crate::Capture;

/// How much faster or slower than its entity a body goes while its lag is being corrected.
const CORRECTION: f64 = 0.02;
/// Seconds that count as rounding error.
const TOLERANCE: f64 = 1e-6;

/// A change of position and of rotation, or a rate of those.
#[derive(Clone, Copy, Default, Capture)]
pub(super) struct Motion {
    pub(super) linear: Vec3,
    /// A scaled axis, in radians.
    pub(super) angular: Vec3,
}

impl Motion {
    pub(super) fn between(from: &Pose, to: &Pose) -> Self {
        let linear = to.translation - from.translation;
        if from.rotation == to.rotation {
            return Self { linear, angular: Vec3::ZERO };
        }
        let turn = to.rotation * from.rotation.conjugate();
        let (axis, sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
        Self { linear, angular: axis * 2.0 * sine.atan2(turn.w.abs()) }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }

    /// The farthest that it takes any point within `radius` of the body's origin.
    pub(super) fn distance(self, radius: f32) -> f32 {
        self.linear.length() + self.angular.length() * radius
    }

    fn applied_to(self, pose: &Pose) -> Pose {
        let rotation = if self.angular == Vec3::ZERO {
            pose.rotation
        } else {
            (Quat::from_scaled_axis(self.angular) * pose.rotation).normalize()
        };
        Pose::from_parts(pose.translation + self.linear, rotation)
    }
}

/// A frame's place in time, in seconds of the game.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) number: u64,
    pub(super) length: f64,
    /// How far its end lies beyond the last fixed step.
    pub(super) unstepped: f64,
    /// The lag that its moves need. It is 0 for moves made before its steps.
    pub(super) lag: f64,
    pub(super) step: f64,
}

#[derive(Clone, Copy, Capture)]
struct Sample {
    /// Seconds from the body's present.
    time: f64,
    pose: Pose,
}

#[derive(Capture)]
pub(in crate::physics) struct Path {
    /// Oldest first. A body that is not behind its entity has only one.
    samples: SmallVec<[Sample; 1]>,
    /// The frame of the last sample.
    frame: u64,
    /// Whether that was taken after its frame's steps, so that the next will come late too.
    is_late: bool,
    /// Seconds of the path for each second of the game.
    rate: f64,
    /// The entity's, at its last move.
    pub(super) velocity: Motion,
    /// The steps and the frames since that move.
    pub(super) idle: [u8; 2],
}

impl Path {
    pub(super) fn resting_at(pose: Pose) -> Self {
        let (samples, velocity) = (smallvec![Sample { time: 0.0, pose }], Motion::default());
        Self { samples, frame: 0, is_late: false, rate: 1.0, velocity, idle: [0; 2] }
    }

    pub(in crate::physics) fn is_consistent(&self) -> bool {
        !self.samples.is_empty()
    }

    fn last(&self) -> Sample {
        self.samples[self.samples.len() - 1]
    }

    pub(super) fn end(&self) -> Pose {
        self.last().pose
    }

    pub(super) fn lags(&self) -> bool {
        self.samples.len() > 1
    }

    /// Whether the body has nowhere to go, and its velocity no longer needs remembering.
    pub(super) fn is_finished(&self) -> bool {
        !self.lags() && self.idle.iter().all(|&it| it > 1)
    }

    /// Whether the body has gone beyond the last sample.
    pub(super) fn is_extrapolating(&self) -> bool {
        self.lags() && self.is_late && self.last().time < -TOLERANCE
    }

    /// Moves the whole path as `from` moves to `to`.
    pub(super) fn shift(&mut self, from: &Pose, to: &Pose) {
        for Sample { pose, .. } in &mut self.samples {
            *pose = if pose == from { *to } else { Motion::between(from, to).applied_to(pose) };
        }
    }

    /// Notes that the entity is at `pose` as of the end of `frame`.
    pub(super) fn record(&mut self, pose: Pose, frame: Frame) {
        let (last, is_late) = (self.last(), frame.lag > 0.0);
        let on_time = frame.unstepped + if is_late { frame.lag.max(frame.length) } else { 0.0 };
        let mut time = last.time + frame.length;
        if !self.lags() {
            if pose == last.pose {
                return;
            }
            (self.samples[0].time, time) = (on_time - frame.length, on_time);
        } else if self.frame == frame.number {
            if pose == last.pose {
                return;
            }
            self.samples.pop();
            time = last.time;
        }
        if is_late && !self.is_late && pose != last.pose {
            time = time.max(on_time);
        }
        self.samples.push(Sample { time, pose });
        (self.frame, self.is_late) = (frame.number, is_late);

        let spare = time - frame.unstepped - frame.lag;
        self.rate = match spare {
            _ if spare < -100.0 * TOLERANCE => 1.0 - CORRECTION,
            _ if spare > frame.step => 1.0 + CORRECTION,
            _ => 1.0,
        };
    }

    /// Goes on by a step, and gives the body's pose. It extrapolates only to where `is_clear`.
    pub(super) fn advance(&mut self, step: f32, is_clear: impl FnOnce(&Pose) -> bool) -> Pose {
        let (mut seconds, known) = (f64::from(step) * self.rate, self.last().time);
        let runs_out = self.lags() && self.is_late && seconds > known + TOLERANCE;
        if runs_out && !is_clear(&self.pose_at(seconds)) {
            seconds = known.max(0.0);
        }
        let pose = self.pose_at(seconds);
        self.samples.iter_mut().for_each(|it| it.time -= seconds);
        let passed = self.samples.iter().skip(1).take_while(|it| it.time <= TOLERANCE).count();
        self.samples.drain(..passed.min(self.samples.len().saturating_sub(2)));
        if self.samples.iter().all(|it| it.pose == pose) {
            self.samples.truncate(1);
            (self.samples[0].time, self.rate) = (0.0, 1.0);
        }
        pose
    }

    pub(super) fn pose_at(&self, time: f64) -> Pose {
        let next = self.samples.iter().position(|it| it.time >= time - TOLERANCE);
        let next = match next {
            Some(next) => next,
            None if self.is_late => self.samples.len() - 1,
            None => return self.end(),
        };
        let to = self.samples[next];
        if next == 0 || (to.time - time).abs() <= TOLERANCE {
            return to.pose;
        }
        let from = self.samples[next - 1];
        let fraction = (time - from.time) / (to.time - from.time).max(TOLERANCE);
        Motion::between(&from.pose, &to.pose).scaled(fraction as f32).applied_to(&from.pose)
    }
}
