//! The key that groups renderers into draw calls, and the loaded assets that it resolves to.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use crate::assets::{AnyAsset, Asset, AssetType, LoadState};
use crate::render::assets::{Bounds, PLACEHOLDER};
use crate::render::{Gltf, Material, Mesh, MeshRenderer, Model, Texture};
use crate::schema::Color;
use crate::{Code, Component};

/// What renderers must share to be drawn in one call.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct BatchKey {
    pub shape: Shape,
    pub style: Style,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Mesh(Asset<Mesh>, Option<Asset<Material>>),
    Model(Asset<Gltf>, BTreeMap<String, Asset<Material>>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub order: i32,
    pub casts_shadows: bool,
    /// The tint is not opaque, so every part blends.
    pub faded: bool,
}

/// What may differ within one call: the tint's sRGB bytes, and whether shadows fall on it.
pub(super) type Tint = [u32; 2];

/// A component that is drawn.
pub(super) trait Drawn: Component {
    fn shape(&self) -> Shape;
    /// As comparing with [`shape`](Self::shape), without cloning any handles.
    fn has_shape(&self, shape: &Shape) -> bool;
    fn style(&self) -> (Style, Tint);
}

impl Drawn for MeshRenderer {
    fn shape(&self) -> Shape {
        Shape::Mesh(self.mesh.clone(), self.materials.first().cloned())
    }

    fn has_shape(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Mesh(mesh, material)
            if *mesh == self.mesh && material.as_ref() == self.materials.first())
    }

    fn style(&self) -> (Style, Tint) {
        style(self.tint, self.render_order, self.cast_shadows, self.receive_shadows)
    }
}

impl Drawn for Model {
    fn shape(&self) -> Shape {
        Shape::Model(self.model.clone(), self.material_overrides.clone())
    }

    fn has_shape(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Model(model, overrides)
            if *model == self.model && *overrides == self.material_overrides)
    }

    fn style(&self) -> (Style, Tint) {
        style(self.tint, 0, self.cast_shadows, self.receive_shadows)
    }
}

fn style(tint: Color, order: i32, casts_shadows: bool, receives: bool) -> (Style, Tint) {
    let bytes = tint.to_bytes();
    let style = Style { order, casts_shadows, faded: bytes[3] < u8::MAX };
    (style, [u32::from_le_bytes(bytes), receives.into()])
}

/// A material with its loaded textures.
#[derive(Clone)]
pub(super) struct Surface {
    pub material: Arc<Material>,
    pub textures: [Option<Arc<Texture>>; 5],
}

#[derive(Clone)]
pub(super) struct Part {
    pub mesh: Arc<Mesh>,
    pub surface: Surface,
}

/// What stands in for assets that are not given, or are broken.
pub(super) struct Fallbacks {
    plain: Surface,
    broken: Surface,
    cube: Arc<Mesh>,
    /// The warnings logged so far, so that none repeats.
    warnings: RefCell<BTreeSet<String>>,
}

impl Default for Fallbacks {
    fn default() -> Self {
        let unlit = Material { double_sided: true, ..Material::flat(Color::WHITE) };
        let textures = [Some(PLACEHOLDER.clone()), None, None, None, None];
        Self {
            plain: Surface { material: Arc::default(), textures: Default::default() },
            broken: Surface { material: Arc::new(unlit), textures },
            cube: Arc::new(Mesh::cuboid(Vec3::ONE)),
            warnings: RefCell::default(),
        }
    }
}

/// A [`Shape`] as its assets were at one moment. It has no parts while any of them is loading.
#[derive(Default)]
pub(super) struct Resolved {
    pub parts: Vec<Part>,
    pub bounds: Bounds,
    sources: Vec<(AnyAsset, LoadState, u32)>,
}

impl Resolved {
    pub fn new(shape: &Shape, fallbacks: &Fallbacks) -> Self {
        let mut this = Self::default();
        match shape {
            Shape::Mesh(mesh, material) => {
                if let Some(mesh) = this.read(mesh) {
                    let given = material.as_ref().and_then(|it| this.surface(it, fallbacks));
                    this.bounds = mesh.bounds();
                    this.parts
                        .push(Part { mesh, surface: given.unwrap_or(fallbacks.plain.clone()) });
                }
            }
            Shape::Model(model, overrides) => this.add_model(model, overrides, fallbacks),
        }
        if this.sources[0].1 == LoadState::Failed {
            this.bounds = fallbacks.cube.bounds();
            this.parts
                .push(Part { mesh: fallbacks.cube.clone(), surface: fallbacks.broken.clone() });
        }
        if this.sources.iter().any(|(_, state, _)| *state == LoadState::Loading) {
            this.parts.clear();
        }
        this.parts.retain(|part| !part.mesh.triangles().is_empty());
        this
    }

    pub fn is_stale(&self) -> bool {
        self.sources
            .iter()
            .any(|(it, state, version)| (it.state(), it.version()) != (*state, *version))
    }

    fn add_model(
        &mut self,
        asset: &Asset<Gltf>,
        overrides: &BTreeMap<String, Asset<Material>>,
        fallbacks: &Fallbacks,
    ) {
        let Some(model) = self.read(asset) else { return };
        self.bounds = model.bounds;
        for part in &model.parts {
            let given = part.material_name.as_ref().and_then(|name| overrides.get(name));
            let own =
                || Surface { material: part.material.clone(), textures: part.textures.clone() };
            let surface = given.and_then(|it| self.surface(it, fallbacks)).unwrap_or_else(own);
            self.parts.push(Part { mesh: part.mesh.clone(), surface });
        }
        let known: Vec<&str> = model.material_names().collect();
        for name in overrides.keys().filter(|name| !known.contains(&name.as_str())) {
            let (code, address) = (Code::BAD_GRAPHICS_DATA, asset.address().unwrap_or_default());
            let warning =
                format!("{code}: {address} has no material {name:?} to override; it has {known:?}");
            if fallbacks.warnings.borrow_mut().insert(warning.clone()) {
                tracing::warn!(target: "ignifx", "{warning}");
            }
        }
    }

    fn surface(&mut self, asset: &Asset<Material>, fallbacks: &Fallbacks) -> Option<Surface> {
        let failed = |asset: &AnyAsset| asset.state() == LoadState::Failed;
        let Some(material) = self.read(asset) else {
            return failed(asset).then(|| fallbacks.broken.clone());
        };
        let textures = material.textures().map(|texture| {
            self.read(texture).or_else(|| failed(texture).then(|| PLACEHOLDER.clone()))
        });
        Some(Surface { material, textures })
    }

    fn read<T: AssetType>(&mut self, asset: &Asset<T>) -> Option<Arc<T>> {
        self.sources.push((AnyAsset::clone(asset), asset.state(), asset.version()));
        asset.get()
    }
}
