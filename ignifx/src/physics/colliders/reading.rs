//! Checking a collider component, and working out what the simulation is to have for it.

use glam::{Affine3A, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::SharedShape;

use super::ColliderDesc;
use super::fields::{ColliderFields, Source};
use super::geometry::{Decomposed, Geometry, ShapeKey};
use super::material::Surface;
use super::shape::Shape;
use super::sources::Sources;
use crate::physics::bodies::body_component;
use crate::physics::limits::{self, LEAST_SCALE, LENGTH, NOT_NEGATIVE, SIGNED};
use crate::physics::space::ColliderIds;
use crate::physics::{BodyType, PhysicsSettings};
use crate::{Code, Entity, Error, Result, World};

/// What a collider component asks for.
pub(super) struct Reading {
    pub(super) desc: ColliderDesc,
    pub(super) offset: Pose,
    pub(super) shape: LazyShape,
}

/// A primitive is allocated only if it is wanted, which for a mere move it is not.
pub(super) enum LazyShape {
    Primitive(Shape),
    Built(SharedShape),
}

impl LazyShape {
    pub(super) fn get(&self) -> SharedShape {
        match self {
            Self::Primitive(shape) => shape.build(),
            Self::Built(shape) => shape.clone(),
        }
    }
}

impl Sources {
    /// `None` for a collider that its scale has shrunk to nothing. It keeps the `earlier` geometry if
    /// that differs only by rounding.
    pub(super) fn read(
        &mut self,
        world: &World,
        settings: &PhysicsSettings,
        ids: ColliderIds,
        fields: &ColliderFields,
        matrix: &Affine3A,
        earlier: Option<Geometry>,
    ) -> Result<Option<Reading>> {
        let (&ColliderFields { source, is_trigger, skin, .. }, entity) = (fields, ids.entity);
        let code = Code::BAD_COLLIDER;
        let own = world.transform(entity).copied().unwrap_or_default();
        limits::pose(Code::BAD_POSE, own.local_position, own.local_rotation)?;
        limits::vector(code, "the center", fields.center, SIGNED)?;
        let material = fields.material.and_then(|it| self.material(world, it));
        let surface = Surface::new(material.as_deref(), fields.own_surface)?;
        skin.map_or(Ok(()), |skin| limits::number(code, "the skin width", skin, LENGTH))?;

        let scale = Vec3::from_array([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length()));
        limits::vector(code, "the scale in the world", scale, NOT_NEGATIVE)?;
        if scale.min_element() < LEAST_SCALE {
            return Ok(None);
        }
        let parts = Decomposed::new(matrix.matrix3.into(), source);
        let mut primitive = None;
        if let Source::Primitive(own) = source {
            let shape = own.scaled(parts.scale_of(own, scale));
            // A scale on its way to zero passes through sizes that are too small to simulate.
            if shape.least_length() < *LENGTH.start() && own.check(code).is_ok() {
                return Ok(None);
            }
            shape.check(code)?;
            primitive = parts.keeps(own).then_some(shape);
        }
        let (geometry, shape) = match primitive {
            Some(new) => {
                let shape = match earlier {
                    Some(Geometry::Primitive(old)) if old.is_near(new) => old,
                    _ => new,
                };
                (Geometry::Primitive(shape), LazyShape::Primitive(shape))
            }
            None => {
                let recipe = self.recipe(world, entity, source)?;
                let new = ShapeKey::new(recipe.fingerprint(), parts.stretch);
                let key = match earlier {
                    Some(Geometry::Built(old)) if old.is_near(new) => old,
                    _ => new,
                };
                let built = world.shapes().cache.borrow_mut().get(key, &recipe)?;
                let Some(built) = built else { return Ok(None) };
                if !is_trigger && !built.is_convex() && has_dynamic_body(world, ids.owner) {
                    return Err(needs_volume(source));
                }
                (Geometry::Built(key), LazyShape::Built(built))
            }
        };
        let center = matrix.transform_point3(fields.center);
        let offset = limits::pose(Code::BAD_POSE, center, parts.rotation)?;

        let layer = match fields.layer_override {
            "" => world.layer(entity).unwrap_or_default(),
            name => world.layers().require(name)?,
        };
        let mask = !settings.ignored[usize::from(layer)].bits();
        let desc = ColliderDesc { geometry, is_trigger, layer, mask, surface, skin };
        Ok(Some(Reading { desc, offset, shape }))
    }
}

fn has_dynamic_body(world: &World, entity: Entity) -> bool {
    body_component(world, entity).is_some_and(|(id, settings, _)| {
        world.is_live(id) && settings.body_type == BodyType::Dynamic
    })
}

fn needs_volume(source: Source) -> Error {
    let message = match source {
        Source::Mesh(_) => {
            "triangles cannot be part of a dynamic body; set `convex`, or make the body kinematic"
        }
        _ => "a heightfield cannot be part of a dynamic body; make the body kinematic",
    };
    Error::new(Code::CONCAVE_BODY, message)
}
