//! The materials and textures of a glTF file.

use std::sync::Arc;

use gltf::image::Source;
use gltf::texture::{MagFilter, WrappingMode};
use rustc_hash::FxHashMap;

use super::Part;
use crate::Code;
use crate::assets::{AssetFile, LoadError};
use crate::render::assets::PLACEHOLDER;
use crate::render::{AlphaMode, Material, Mesh, Texture, TextureFilter, TextureWrap};
use crate::schema::Color;

pub(super) struct Surfaces<'a> {
    file: &'a AssetFile<'a>,
    buffers: &'a [Vec<u8>],
    /// Decoded once, however many materials use them.
    textures: FxHashMap<usize, Arc<Texture>>,
}

impl<'a> Surfaces<'a> {
    pub fn new(file: &'a AssetFile<'a>, buffers: &'a [Vec<u8>]) -> Self {
        Self { file, buffers, textures: FxHashMap::default() }
    }

    pub fn part(&mut self, source: &gltf::Material, mesh: Mesh) -> Part {
        let pbr = source.pbr_metallic_roughness();
        let [r, g, b] = source.emissive_factor();
        let material = Material {
            base_color: Color::from_linear(pbr.base_color_factor()),
            metallic: pbr.metallic_factor(),
            roughness: pbr.roughness_factor(),
            emissive: Color::from_linear([r, g, b, 1.0]),
            emissive_strength: source.emissive_strength().unwrap_or(1.0),
            alpha_mode: match source.alpha_mode() {
                gltf::material::AlphaMode::Opaque => AlphaMode::Opaque,
                gltf::material::AlphaMode::Mask => AlphaMode::Mask,
                gltf::material::AlphaMode::Blend => AlphaMode::Blend,
            },
            alpha_cutoff: source.alpha_cutoff().unwrap_or(0.5),
            double_sided: source.double_sided(),
            unlit: source.unlit(),
            ..Material::default()
        };
        let textures = [
            pbr.base_color_texture().map(|it| it.texture()),
            source.emissive_texture().map(|it| it.texture()),
            pbr.metallic_roughness_texture().map(|it| it.texture()),
            source.normal_texture().map(|it| it.texture()),
            source.occlusion_texture().map(|it| it.texture()),
        ];
        Part {
            mesh: Arc::new(mesh),
            material_name: source.name().map(str::to_owned),
            material: Arc::new(material),
            textures: textures.map(|texture| Some(self.texture(&texture?))),
        }
    }

    /// A model with a broken texture still loads.
    fn texture(&mut self, source: &gltf::Texture) -> Arc<Texture> {
        let index = source.index();
        if !self.textures.contains_key(&index) {
            let texture = self.decode(source).map(Arc::new).unwrap_or_else(|error| {
                let (code, model) = (Code::BAD_GRAPHICS_DATA, self.file.address());
                tracing::warn!(target: "ignifx", "{code}: texture {index} of {model}: {error}");
                PLACEHOLDER.clone()
            });
            self.textures.insert(index, texture);
        }
        self.textures[&index].clone()
    }

    fn decode(&self, source: &gltf::Texture) -> Result<Texture, LoadError> {
        let mut texture = match source.source().source() {
            Source::View { view, .. } => Texture::decode(super::viewed(&view, self.buffers)?)?,
            Source::Uri { uri, .. } => Texture::decode(&super::fetch(self.file, uri)?)?,
        };
        let sampler = source.sampler();
        if sampler.mag_filter() == Some(MagFilter::Nearest) {
            texture.filter = TextureFilter::Nearest;
        }
        texture.wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => TextureWrap::Repeat,
            WrappingMode::MirroredRepeat => TextureWrap::Mirror,
            WrappingMode::ClampToEdge => TextureWrap::Clamp,
        });
        Ok(texture)
    }
}
