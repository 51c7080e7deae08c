//! Going along with what a character stands on.

use glam::{Quat, Vec3, Vec4};
use rapier3d::math::Pose;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

use crate::physics::space::Space;
use crate::{Capture, Entity, World};

/// A character that goes unmoved for more seconds than this does not catch up with its platform.
const LIFETIME: f64 = 0.5;

/// Where a character last stood on a body that can move.
#[derive(Clone, Copy, Capture)]
pub(in crate::physics) struct PlatformAnchor {
    pub(in crate::physics) platform: ColliderHandle,
    /// The platform's pose then, and the middle of the character in the platform's space.
    frame: Pose,
    local: Vec3,
    /// The pose of the platform's body then, and the character's entity relative to that.
    body_frame: Pose,
    place: Pose,
    teleports: u32,
    time: f64,
}

/// What a platform has done to a character since its last move.
pub(super) struct Carry {
    pub(super) body: RigidBodyHandle,
    pub(super) motion: Vec3,
    /// About the vertical, since a character stays upright.
    pub(super) turn: Option<Quat>,
    place: Pose,
}

impl PlatformAnchor {
    /// Anchors a character, with its middle at `center` and its entity at `pose`, and has it drawn
    /// on the platform. There is none on what cannot move.
    pub(super) fn attach(
        world: &mut World,
        space: &Space,
        platform: ColliderHandle,
        (character, center, pose): (Entity, Vec3, &Pose),
        carry: Option<&Carry>,
    ) -> Option<(Self, bool)> {
        let collider = space.rapier.colliders.get(platform)?;
        let body = collider.parent().filter(|&it| !space.rapier.bodies[it].is_fixed())?;
        let (link, frame) = (space.bodies.at(body)?, *collider.position());
        let body_frame = *space.rapier.bodies[body].next_position();
        let place = body_frame.inv_mul(pose);
        let before = match carry.filter(|it| it.body == body) {
            _ if world.ancestors(link.entity).any(|it| it == character) => None,
            _ if !world.time().in_fixed_step() => Some(place),
            carry => carry.map(|it| it.place),
        };
        if let Some(before) = before {
            let [before, now] = [before, place].map(|it| (it.translation, it.rotation));
            world.glide_on(character, link.entity, before, now);
        }
        let (local, time) = (frame.inverse_transform_point(center), world.time().time());
        let anchor =
            Self { platform, frame, local, body_frame, place, teleports: link.teleports, time };
        Some((anchor, before.is_some()))
    }

    /// Has the character drawn where it last stood on the platform.
    pub(in crate::physics) fn draw_at_rest(
        &self,
        world: &mut World,
        space: &Space,
        character: Entity,
    ) {
        let body = space.rapier.colliders.get(self.platform).and_then(|it| it.parent());
        let link = body.and_then(|it| space.bodies.at(it));
        if let Some(link) = link.filter(|it| it.teleports == self.teleports) {
            let place = (self.place.translation, self.place.rotation);
            world.glide_on(character, link.entity, place, place);
        }
    }

    /// Where `pose` will be at the end of the coming step, if it goes with a kinematic platform.
    pub(in crate::physics) fn carried_in_step(&self, space: &Space, pose: &Pose) -> Option<Pose> {
        let handle = space.rapier.colliders.get(self.platform)?.parent()?;
        let body = &space.rapier.bodies[handle];
        // Another character may not have been given its own next pose yet.
        let is_platform =
            body.is_kinematic() && space.rapier.colliders[self.platform].contact_skin() == 0.0;
        let has_moved = *body.next_position() != self.body_frame;
        (is_platform && has_moved && space.bodies.at(handle)?.teleports == self.teleports)
            .then(|| body.next_position() * self.body_frame.inv_mul(pose))
    }

    pub(super) fn carry(&self, space: &Space, now: f64) -> Option<Carry> {
        let collider = space.rapier.colliders.get(self.platform)?;
        let (body, frame) = (collider.parent()?, collider.position());
        if now - self.time > LIFETIME || space.bodies.at(body)?.teleports != self.teleports {
            return None;
        }
        let turn = (frame.rotation != self.frame.rotation).then(|| {
            let turn = frame.rotation * self.frame.rotation.conjugate();
            Quat::from_vec4(Vec4::new(0.0, turn.y, 0.0, turn.w).normalize_or(Vec4::W))
        });
        let motion = frame * self.local - self.frame * self.local;
        Some(Carry { body, motion, turn, place: self.place })
    }
}
