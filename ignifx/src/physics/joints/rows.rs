//! The directions in which a joint pushes, as rapier's solver has them.
//!
//! Rapier makes a joint's rows orthogonal and reports an impulse for each, so those mean nothing
//! until the same rows are built again.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use glam::{Mat3, Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{GenericJoint, ImpulseJoint, JointAxesMask, JointAxis, RigidBody};
use smallvec::SmallVec;

use super::constraint::wrapped;

/// A force and a torque about some point, or their impulses.
#[derive(Clone, Copy, Default)]
pub(super) struct Wrench {
    pub force: Vec3,
    pub torque: Vec3,
}

impl Wrench {
    pub fn force(force: Vec3) -> Self {
        Self { force, torque: Vec3::ZERO }
    }

    pub fn torque(torque: Vec3) -> Self {
        Self { force: Vec3::ZERO, torque }
    }

    /// The same, about a point from which `arm` leads to the present one.
    pub fn with_arm(self, arm: Vec3) -> Self {
        Self { force: self.force, torque: self.torque + arm.cross(self.force) }
    }

    fn dot(self, other: Self) -> f32 {
        self.force.dot(other.force) + self.torque.dot(other.torque)
    }
}

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { force: self.force + other.force, torque: self.torque + other.torque }
    }
}

impl Sub for Wrench {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { force: self.force - other.force, torque: self.torque - other.torque }
    }
}

impl Mul<f32> for Wrench {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { force: self.force * factor, torque: self.torque * factor }
    }
}

impl AddAssign for Wrench {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Wrench {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Rapier's indices of the six axes, in the order in which it makes their rows orthogonal.
fn axes_in(mask: JointAxesMask) -> impl Iterator<Item = usize> {
    [3, 4, 5, 0, 1, 2].into_iter().filter(move |axis| mask.bits() & 1 << axis != 0)
}

/// One joint as it stands. Each row is a wrench on the second body, about its anchor.
pub(super) struct Rows<'a> {
    bodies: [&'a RigidBody; 2],
    /// In the world.
    frames: [Pose; 2],
    locked: JointAxesMask,
    coupled: JointAxesMask,
    /// The angle between its limits, around which angles are read.
    middle: f32,
}

impl<'a> Rows<'a> {
    pub fn new(joint: &GenericJoint, bodies: [&'a RigidBody; 2]) -> Self {
        let frames =
            [bodies[0].position() * joint.local_frame1, bodies[1].position() * joint.local_frame2];
        let middle = joint.limits(JointAxis::AngX).map_or(0.0, |it| it.min.midpoint(it.max));
        Self { bodies, frames, locked: joint.locked_axes, coupled: joint.coupled_axes, middle }
    }

    pub fn anchor(&self) -> Vec3 {
        self.frames[1].translation
    }

    /// From the first anchor to the second.
    pub fn offset(&self) -> Vec3 {
        self.anchor() - self.frames[0].translation
    }

    fn main_axes(&self) -> [Vec3; 2] {
        self.frames.map(|it| it.rotation * Vec3::X)
    }

    pub fn travel(&self) -> f32 {
        self.offset().dot(self.main_axes()[0])
    }

    /// About the axis, in radians.
    pub fn angle(&self) -> f32 {
        let turn = self.frames[0].rotation.conjugate() * self.frames[1].rotation;
        wrapped(2.0 * turn.x.atan2(turn.w), self.middle)
    }

    /// Between the two sides' axes, in radians.
    pub fn swing(&self) -> f32 {
        let [first, second] = self.main_axes();
        first.cross(second).length().atan2(first.dot(second))
    }

    fn row(&self, axis: usize) -> Wrench {
        let [first, second] = self.frames.map(|it| it.rotation);
        let has = |mask: JointAxesMask| mask.bits() & 1 << axis != 0;
        match axis {
            0..3 if has(self.coupled) => Wrench::force(self.offset().normalize_or_zero()),
            0..3 => Wrench::force(first * Vec3::AXES[axis]),
            _ if has(self.coupled) => {
                let [first, second] = self.main_axes();
                Wrench::torque(first.cross(second).normalize_or_zero())
            }
            // A lock holds one part of the relative quaternion at 0. This is its gradient.
            _ if has(self.locked) => {
                let part = Quat::from_vec4(Vec3::AXES[axis - 3].extend(0.0));
                let gradient = (first * part * second.conjugate()).xyz();
                Wrench::torque(gradient * 0.5_f32.copysign(first.dot(second)))
            }
            _ => Wrench::torque(first * Vec3::AXES[axis - 3]),
        }
    }

    /// How much a unit impulse along one row changes the speed along another.
    fn coupling(&self, one: Wrench, other: Wrench) -> f32 {
        let through = |body: &RigidBody| {
            let mass = body.mass_properties();
            let [one, other] = [one, other].map(|it| it.with_arm(self.anchor() - mass.world_com));
            one.force.dot(mass.effective_inv_mass * other.force)
                + one.torque.dot(mass.effective_world_inv_inertia.mul_vec(other.torque))
        };
        self.bodies.into_iter().filter(|it| it.is_dynamic()).map(through).sum()
    }

    /// `row`, with what the locks add to keep it from disturbing them.
    fn orthogonal(&self, row: Wrench, locks: &[(Wrench, f32)]) -> Wrench {
        locks.iter().fold(row, |row, &(lock, mass)| row - lock * (self.coupling(row, lock) * mass))
    }

    /// The orthogonal row of each locked axis, and the mass along it.
    fn locks(&self) -> SmallVec<[(Wrench, f32); 6]> {
        let mut locks = SmallVec::new();
        for axis in axes_in(self.locked) {
            let row = self.orthogonal(self.row(axis), &locks);
            let inverse_mass = self.coupling(row, row);
            locks.push((row, if inverse_mass > 1e-20 { inverse_mass.recip() } else { 0.0 }));
        }
        locks
    }

    /// Along a free axis: as if the bodies were loose, and as the locks hold them.
    pub fn inverse_masses(&self, axis: JointAxis) -> [f32; 2] {
        let row = self.row(axis as usize);
        [row, self.orthogonal(row, &self.locks())].map(|it| self.coupling(it, it))
    }

    /// The same for turns about the three axes of `frame`.
    pub fn inverse_inertias(&self, frame: Quat) -> [Mat3; 2] {
        let (alone, locks) = (Vec3::AXES.map(|it| Wrench::torque(frame * it)), self.locks());
        [alone, alone.map(|it| self.orthogonal(it, &locks))].map(|rows| {
            Mat3::from_cols_array_2d(&rows.map(|one| rows.map(|other| self.coupling(one, other))))
        })
    }

    /// What the joint gave the second body in the solver's last substep.
    pub fn last_impulse(&self, joint: &ImpulseJoint) -> Wrench {
        let (locks, mut impulse) = (self.locks(), Wrench::default());
        for (axis, &(row, _)) in axes_in(self.locked).zip(&locks) {
            impulse -= row * joint.impulses[axis];
        }
        for axis in axes_in(joint.data.limit_axes) {
            impulse -= self.orthogonal(self.row(axis), &locks) * joint.data.limits[axis].impulse;
        }
        for axis in axes_in(joint.data.motor_axes) {
            impulse -= self.row(axis) * joint.data.motors[axis].impulse;
        }
        impulse
    }

    /// The part of `wrench` that the joint is able to give.
    pub fn bearable(&self, joint: &GenericJoint, wrench: Wrench) -> Wrench {
        let rows =
            axes_in(self.locked | joint.limit_axes | joint.motor_axes).map(|it| self.row(it));
        let rows = rows.filter(|it| it.dot(*it) > 1e-6);
        rows.fold(Wrench::default(), |sum, row| sum + row * (row.dot(wrench) / row.dot(row)))
    }
}
