//! A body's mass and inertia.

use rapier3d::math::Pose;
use rapier3d::prelude::{Ball, MassProperties, Shape};
use smallvec::SmallVec;

use super::BodyType;
use super::bodies::Location;
use super::simulation::Simulation;
use crate::Entity;

/// `mass`, spread evenly through `shapes`; or through a ball a metre wide if there are none.
fn inertia<'a>(mass: f32, shapes: impl Iterator<Item = (&'a dyn Shape, Pose)>) -> MassProperties {
    let mut parts: SmallVec<[MassProperties; 2]> =
        shapes.map(|(shape, offset)| shape.mass_properties(1.0).transform_by(&offset)).collect();
    if parts.is_empty() {
        parts.push(Ball::new(0.5).mass_properties(1.0));
    }
    let volume: f32 = parts.iter().map(MassProperties::mass).sum();
    parts.iter_mut().for_each(|part| part.set_mass(part.mass() / volume, true));
    let mut whole = if let [only] = parts[..] { only } else { parts.into_iter().sum() };
    whole.set_mass(mass, true);
    whole
}

impl Simulation {
    /// Computes a body's inertia from its colliders now, so that an impulse need not await a step.
    pub(super) fn update_mass(&mut self, entity: Entity) {
        let Some(record) = self.members.get_mut(&entity).and_then(|it| it.body.as_mut()) else {
            return;
        };
        // The mass of a body that is not dynamic has not been checked, and has no effect.
        let dynamic = record.settings.body_type == BodyType::Dynamic;
        let mass = if dynamic { record.settings.mass } else { 1.0 };
        match &mut record.location {
            Location::InSpace { space_id, handle } => {
                let space = &mut self.spaces[*space_id];
                let rapier = &mut *space.rapier;
                let body = &mut rapier.bodies[*handle];
                let colliders = body.colliders().iter().map(|&it| &rapier.colliders[it]);
                space.has_moving_surface |=
                    body.is_kinematic() && colliders.clone().any(|it| !it.shape().is_convex());
                let solids = colliders.filter(|it| !it.is_sensor() && it.shape().is_convex());
                let shapes = solids.filter_map(|it| Some((it.shape(), *it.position_wrt_parent()?)));
                body.set_additional_mass_properties(inertia(mass, shapes), record.has_mass);
                body.recompute_mass_properties_from_colliders(&rapier.colliders);
                record.has_mass = true;
            }
            Location::Off(body) | Location::Faulty(body) => {
                body.set_additional_mass_properties(inertia(mass, std::iter::empty()), false);
                body.recompute_mass_properties_from_colliders(&Default::default());
            }
        }
    }
}
