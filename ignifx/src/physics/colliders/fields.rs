//! Reading a collider component, whatever its type.

use std::iter::once;

use glam::Vec3;

use super::shape::Shape;
use super::{
    BoxCollider, CapsuleCollider, CapsuleDirection, CylinderCollider, HeightfieldCollider,
    InlineMaterial, MeshCollider, PhysicsMaterial, SphereCollider,
};
use crate::assets::Asset;
use crate::physics::CharacterController;
use crate::physics::bodies::is_dynamic;
use crate::physics::simulation::watch;
use crate::{ComponentId, Entity, Result, Watcher, World};

/// What gives a collider its shape, in its entity's space.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Primitive(Shape),
    Mesh(&'a MeshCollider),
    Heightfield(&'a HeightfieldCollider),
}

pub(super) struct ColliderFields<'a> {
    pub(super) source: Source<'a>,
    pub(super) center: Vec3,
    pub(super) is_trigger: bool,
    pub(super) layer_override: &'a str,
    pub(super) material: Option<&'a Asset<PhysicsMaterial>>,
    /// Its surface if it has no material.
    pub(super) own_surface: InlineMaterial,
    /// Set for a character.
    pub(super) skin: Option<f32>,
}

fn plain_surface(friction: f32, restitution: f32) -> InlineMaterial {
    InlineMaterial { friction, static_friction: None, restitution }
}

/// Lists the types of collider, each with its source.
macro_rules! colliders {
    ($($type:ty: |$it:ident| $source:expr;)*) => {
        pub(super) fn fields(world: &World, component: ComponentId) -> Option<ColliderFields<'_>> {
            $(if let Some($it) = world.downcast::<$type>(component).and_then(|it| it.get(world)) {
                let plain = plain_surface($it.friction, $it.restitution);
                return Some(ColliderFields {
                    source: $source,
                    center: $it.center,
                    is_trigger: $it.is_trigger,
                    layer_override: &$it.layer_override,
                    material: $it.material.address().map(|_| &$it.material),
                    own_surface: $it.inline_material.unwrap_or(plain),
                    skin: None,
                });
            })*
            character_fields(world, component)
        }

        pub(in crate::physics) fn watch_all(world: &mut World, watcher: Watcher) -> Result {
            $(watch::<$type>(world, watcher)?;)*
            Ok(())
        }

        pub(in crate::physics) fn is_collider(world: &World, component: ComponentId) -> bool {
            $(world.downcast::<$type>(component).is_some())||*
        }
    };
}

colliders! {
    BoxCollider: |it| Source::Primitive(Shape::Box { size: it.size });
    SphereCollider: |it| Source::Primitive(Shape::Sphere { radius: it.radius });
    CapsuleCollider: |it| {
        let &CapsuleCollider { radius, height, direction, .. } = it;
        Source::Primitive(Shape::Capsule { radius, height, direction })
    };
    CylinderCollider: |it| Source::Primitive(Shape::Cylinder { radius: it.radius, height: it.height });
    MeshCollider: |it| Source::Mesh(it);
    HeightfieldCollider: |it| Source::Heightfield(it);
}

fn character_fields(world: &World, component: ComponentId) -> Option<ColliderFields<'_>> {
    let &CharacterController { radius, height, center, skin_width, .. } =
        world.downcast::<CharacterController>(component)?.get(world)?;
    let capsule = Shape::Capsule { radius, height, direction: CapsuleDirection::Y };
    Some(ColliderFields {
        source: Source::Primitive(capsule),
        center,
        is_trigger: false,
        layer_override: "",
        material: None,
        own_surface: plain_surface(0.5, 0.0),
        skin: Some(skin_width),
    })
}

/// Whether the entity is a floor, wall or platform: solid, and no part of a dynamic body.
pub(in crate::physics) fn is_scenery(world: &World, entity: Entity) -> bool {
    let live = world.component_ids(entity).filter(|&it| world.is_live(it));
    live.filter_map(|it| fields(world, it)).any(|it| !it.is_trigger && it.skin.is_none())
        && !once(entity).chain(world.ancestors(entity)).any(|it| is_dynamic(world, it))
}
