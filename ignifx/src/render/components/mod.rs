//! The built-in components. They are plain data, and keep their state in a headless app.

mod camera;
mod hud;
mod light;
mod renderers;

pub(super) use camera::View;
pub use camera::{Camera, Projection, Ray};
pub use hud::{Anchor, HudPanel, HudText, TextAlign};
pub use light::{Light, LightKind, Shadows};
pub use renderers::{MeshRenderer, Model};

use crate::{Component, ComponentId, Entity, World};

/// The `T`s that take part in the picture, in creation order.
pub(super) fn shown<T: Component>(world: &World) -> impl Iterator<Item = (Entity, &T)> {
    let all = world.query_refs::<T>().filter(|it| is_shown(world, it.id()));
    all.filter_map(|it| Some((it.entity(world)?, it.get(world)?)))
}

pub(super) fn is_shown(world: &World, component: ComponentId) -> bool {
    world.is_live(component) && world.is_visible(world.entity_of(component))
}
