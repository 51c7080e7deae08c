use std::collections::BTreeMap;

use crate::assets::Asset;
use crate::component;
use crate::render::{Gltf, Material, Mesh};
use crate::schema::Color;

/// Draws a mesh at its entity. Renderers that share a mesh and a material are drawn in one call.
#[component(type_id = "ignifx/MeshRenderer")]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct MeshRenderer {
    /// The shape. Without one, nothing is drawn.
    #[field]
    pub mesh: Asset<Mesh>,
    /// The first is the mesh's material. Without one it is plain white.
    #[field]
    pub materials: Vec<Asset<Material>>,
    /// Multiplies the material's base and emissive colours. Less than full opacity fades it.
    #[field]
    pub tint: Color,
    /// Whether it casts shadows.
    #[field(default = true)]
    pub cast_shadows: bool,
    /// Whether shadows fall on it.
    #[field(default = true)]
    pub receive_shadows: bool,
    /// Lower is drawn first, among the opaque and then among the transparent.
    #[field]
    pub render_order: i32,
    /// Whether `World::pick` can hit it.
    #[field(default = true)]
    pub pickable: bool,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl MeshRenderer {
    /// Draws `mesh` with `material`.
    pub fn new(mesh: &Asset<Mesh>, material: &Asset<Material>) -> Self {
        Self { materials: vec![material.clone()], ..Self::tinted(mesh, Color::WHITE) }
    }

    /// Draws `mesh` in one colour, with no material of its own.
    pub fn tinted(mesh: &Asset<Mesh>, tint: Color) -> Self {
        Self { mesh: mesh.clone(), tint, ..Self::default() }
    }
}

/// Draws a glTF model at its entity, without animation.
#[component(type_id = "ignifx/Model")]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Model {
    /// The `.gltf` or `.glb` file.
    #[field]
    pub model: Asset<Gltf>,
    /// Materials to use in place of the file's own, by the names that it gives them.
    #[field]
    pub material_overrides: BTreeMap<String, Asset<Material>>,
    /// Multiplies every material's base and emissive colours. Less than full opacity fades it.
    #[field]
    pub tint: Color,
    /// Whether it casts shadows.
    #[field(default = true)]
    pub cast_shadows: bool,
    /// Whether shadows fall on it.
    #[field(default = true)]
    pub receive_shadows: bool,
    /// Whether `World::pick` can hit it.
    #[field(default = true)]
    pub pickable: bool,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl Model {
    /// Draws `model` with its own materials.
    pub fn new(model: &Asset<Gltf>) -> Self {
        Self { model: model.clone(), ..Self::default() }
    }
}
