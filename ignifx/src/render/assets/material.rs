//! How a surface looks.

use super::Texture;
use crate::asset;
use crate::asset_reader::{self, Object};
use crate::assets::{Asset, AssetFile, Load, LoadError};
use crate::schema::Color;

/// What a material does with the opacity of its base colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, crate::Capture)]
#[non_exhaustive]
pub enum AlphaMode {
    /// It is ignored.
    #[default]
    Opaque,
    /// The surface has holes where it is below [`Material::alpha_cutoff`].
    Mask,
    /// What is behind shows through. Such a surface casts no shadow.
    Blend,
}

/// A metallic-roughness surface, as in glTF, from a `.material.json` file or from code.
///
/// Each texture is multiplied by the field that it is named after.
///
/// It may gain fields, so end a literal with `..`:
///
/// ```
/// use ignifx::prelude::*;
///
/// let gold = Material { metallic: 1.0, roughness: 0.3, ..Material::color("#fc4".parse()?) };
/// # Ok::<(), ignifx::Error>(())
/// ```
#[asset(name = "material", extensions("material.json"))]
#[derive(Clone, Debug, PartialEq, crate::Capture)]
#[expect(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Material {
    /// The surface's own colour; white by default.
    pub base_color: Color,
    /// 0, the default, for most things, and 1 for bare metal.
    pub metallic: f32,
    /// From 0 for a polished surface to 1 for a matt one; 0.6 by default.
    pub roughness: f32,
    /// The light that it gives off, which lights nothing else; black by default.
    pub emissive: Color,
    /// Multiplies [`emissive`](Self::emissive); 1 by default.
    pub emissive_strength: f32,
    /// What is done with opacity.
    pub alpha_mode: AlphaMode,
    /// For [`AlphaMode::Mask`]; 0.5 by default.
    pub alpha_cutoff: f32,
    /// Whether triangles can be seen from behind.
    pub double_sided: bool,
    /// Whether it shows its base colour exactly, whatever the lights.
    pub unlit: bool,
    /// Colour and opacity, in sRGB.
    pub base_color_texture: Asset<Texture>,
    /// Roughness in green, and metalness in blue.
    pub metallic_roughness_texture: Asset<Texture>,
    /// Normals in tangent space, with green pointing up.
    pub normal_texture: Asset<Texture>,
    /// In red, how much hemispheric light reaches the surface.
    pub occlusion_texture: Asset<Texture>,
    /// Emitted colour, in sRGB.
    pub emissive_texture: Asset<Texture>,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl Default for Material {
    fn default() -> Self {
        Self {
            base_color: Color::WHITE,
            metallic: 0.0,
            roughness: 0.6,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            base_color_texture: Asset::default(),
            metallic_roughness_texture: Asset::default(),
            normal_texture: Asset::default(),
            occlusion_texture: Asset::default(),
            emissive_texture: Asset::default(),
            __non_exhaustive: (),
        }
    }
}

impl Material {
    /// A lit surface of one colour, which blends if the colour is not opaque.
    pub fn color(base_color: Color) -> Self {
        let alpha_mode = if base_color.a < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        Self { base_color, alpha_mode, ..Self::default() }
    }

    /// As [`color`](Self::color), but [`unlit`](Self::unlit).
    pub fn flat(base_color: Color) -> Self {
        Self { unlit: true, ..Self::color(base_color) }
    }

    /// In the order of the shader's bindings.
    pub(in crate::render) fn textures(&self) -> [&Asset<Texture>; 5] {
        [
            &self.base_color_texture,
            &self.emissive_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
        ]
    }
}

/// Keys that the format has and this renderer does without.
const IGNORED: [&str; 4] = ["environmentIntensity", "normalScale", "occlusionStrength", "alpha"];

impl Load for Material {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        let json = asset_reader::parse(file, "ignifx.material")?;
        let (mut root, default) = (Object::root(&json), Self::default());
        root.choice("type", &["pbr"])?;
        let mut texture = |root: &mut Object, key| {
            let address = root.address(key)?;
            Ok::<_, LoadError>(address.map(|it| file.optional_dependency(&it)).unwrap_or_default())
        };
        let modes = [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend];
        let material = Self {
            base_color: root.color("baseColor", default.base_color)?,
            metallic: root.fraction("metallic", default.metallic)?,
            roughness: root.fraction("roughness", default.roughness)?,
            emissive: root.color("emissive", default.emissive)?,
            emissive_strength: root.amount("emissiveStrength", default.emissive_strength)?,
            alpha_mode: modes[root.choice("alphaMode", &["opaque", "mask", "blend"])?.unwrap_or(0)],
            alpha_cutoff: root.fraction("alphaCutoff", default.alpha_cutoff)?,
            double_sided: root.flag("doubleSided")?,
            unlit: root.flag("unlit")?,
            base_color_texture: texture(&mut root, "baseColorTexture")?,
            metallic_roughness_texture: texture(&mut root, "metallicRoughnessTexture")?,
            normal_texture: texture(&mut root, "normalTexture")?,
            occlusion_texture: texture(&mut root, "occlusionTexture")?,
            emissive_texture: texture(&mut root, "emissiveTexture")?,
            ..default
        };
        IGNORED.into_iter().for_each(|key| root.unapplied_factor(key));
        root.finish("a material", file)?;
        Ok(material)
    }
}
