//! Where rapier's rules for sleep are not a game's.

use glam::Vec3;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

use super::simulation::Simulation;
use super::space::Space;

/// Metres per second above which a body that touches nothing is drifting.
const DRIFT: f32 = 1e-4;
/// The same for one that touches something, and so may only be trembling.
const SLIDE: f32 = 5e-3;
/// Touching bodies move as one if their velocities differ by less than this fraction.
const TOGETHER: f32 = 0.02;

impl Simulation {
    /// Takes those bodies of the running space that are to begin asleep, and still are.
    pub(super) fn take_sleepers(&mut self) -> Vec<RigidBodyHandle> {
        let (mut waiting, mut sleepers) = (std::mem::take(&mut self.sleepers), Vec::new());
        waiting.retain(|&entity| {
            let is_asleep = self.body(entity).is_some_and(RigidBody::is_sleeping);
            let body = self.running_body(entity);
            sleepers.extend(body.filter(|_| is_asleep));
            is_asleep && body.is_none()
        });
        self.sleepers = waiting;
        sleepers
    }
}

impl Space {
    /// A contact that begins wakes its bodies. So these find theirs first, in a step of no length.
    pub(super) fn settle(&mut self, sleepers: &[RigidBodyHandle], step: impl FnOnce(&mut Self)) {
        sleepers.iter().for_each(|&it| self.rapier.bodies[it].wake_up(true));
        step(self);
        sleepers.iter().for_each(|&it| self.rapier.bodies[it].sleep());
    }

    /// Wakes the bodies that were told to sleep and could not, since they touch one that is awake.
    pub(super) fn wake_unsettled(&mut self) {
        for handle in Vec::from_iter(self.rapier.islands.active_bodies()) {
            if self.rapier.bodies[handle].is_sleeping() {
                self.rapier.bodies[handle].wake_up(true);
            }
        }
    }

    /// Whether rapier would put the body to sleep within `seconds`, though it is on its way
    /// somewhere. Rapier takes all below 0.1 m/s for the trembling of a pile.
    pub(super) fn would_sleep_in_motion(&self, handle: RigidBodyHandle, seconds: f32) -> bool {
        let body = &self.rapier.bodies[handle];
        let activation = body.activation();
        if activation.time_since_can_sleep + seconds < activation.time_until_sleep {
            return false;
        }
        let speed = body.linvel().length() + body.angvel().length() / 2.0;
        if speed <= SLIDE {
            let mut joints = self.rapier.impulse_joints.attached_joints(handle);
            return speed > DRIFT
                && self.touching(handle).next().is_none()
                && joints.next().is_none();
        }
        let is_weightless = self.rapier.gravity * body.gravity_scale() == Vec3::ZERO;
        // A limb that is caught between a joint's limit and the floor keeps a speed, and goes nowhere.
        let joints = self.rapier.impulse_joints.attached_joints(handle);
        let mut ends =
            joints.flat_map(|it| [it.0, it.1]).filter(|&it| self.rapier.bodies[it].is_dynamic());
        if !is_weightless && ends.any(|it| self.touching(it).next().is_some()) {
            return false;
        }
        let mut others = self.touching(handle).filter_map(|it| self.rapier.bodies.get(it.0?));
        is_weightless
            || others.all(|other| {
                !other.is_dynamic() || other.linvel().distance(body.linvel()) < TOGETHER * speed
            })
    }
}
