//! Static glTF models.

mod checks;
mod geometry;
mod surfaces;

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;

use super::{Bounds, Material, Mesh, Texture};
use crate::asset;
use crate::assets::{AssetFile, Load, LoadError};

/// The meshes and materials of a `.gltf` or `.glb` file, for a [`Model`](crate::render::Model).
///
/// The file's default scene is flattened into one mesh per material. Its X axis is mirrored into
/// left-handed space, so a model looks as it did in the editor and still faces +Z.
#[asset(name = "model", extensions("gltf", "glb"))]
#[derive(Debug)]
pub struct Gltf {
    pub(in crate::render) parts: Vec<Part>,
    pub(in crate::render) bounds: Bounds,
}

/// All of a model that has one material.
#[derive(Debug)]
pub(in crate::render) struct Part {
    pub mesh: Arc<Mesh>,
    pub material_name: Option<String>,
    pub material: Arc<Material>,
    /// For each of [`Material::textures`], since these are no assets of their own.
    pub textures: [Option<Arc<Texture>>; 5],
}

impl Gltf {
    /// The names that [`Model::material_overrides`](crate::render::Model) can use.
    pub fn material_names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| part.material_name.as_deref())
    }

    /// The meshes, one for each material.
    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.parts.iter().map(|part| &*part.mesh)
    }

    #[cfg(feature = "physics")]
    pub(crate) fn shared_meshes(&self) -> impl Iterator<Item = Arc<Mesh>> {
        self.parts.iter().map(|part| part.mesh.clone())
    }
}

impl Load for Gltf {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        let (document, mut blob) = checks::parse(&file.bytes()?)?;
        let buffers = document.buffers().map(|buffer| match buffer.source() {
            gltf::buffer::Source::Uri(uri) => fetch(file, uri),
            gltf::buffer::Source::Bin => Ok(blob.take().ok_or("its binary chunk is missing")?),
        });
        let buffers = buffers.collect::<Result<Vec<_>, LoadError>>()?;

        let mut surfaces = surfaces::Surfaces::new(file, &buffers);
        let meshes = geometry::flatten(&document, &buffers)?;
        let parts: Vec<Part> =
            meshes.into_iter().map(|(material, mesh)| surfaces.part(&material, mesh)).collect();
        let vertices = parts.iter().flat_map(|part| part.mesh.vertices());
        Ok(Self { bounds: Bounds::around(vertices.map(|vertex| vertex.position)), parts })
    }
}

/// The bytes behind a `data:` URI, or of a file beside the model.
fn fetch(file: &AssetFile, uri: &str) -> Result<Vec<u8>, LoadError> {
    match uri.strip_prefix("data:") {
        Some(data) => {
            let (_, encoded) = data.split_once(";base64,").ok_or("a data URI is not base64")?;
            Ok(BASE64_STANDARD.decode(encoded)?)
        }
        None => file.read_other(&file.sibling(&percent_decode_str(uri).decode_utf8()?)),
    }
}

/// The bytes of a buffer view.
fn viewed<'a>(view: &gltf::buffer::View, buffers: &'a [Vec<u8>]) -> Result<&'a [u8], LoadError> {
    let rest = buffers[view.buffer().index()].get(view.offset()..);
    let bytes = rest.and_then(|rest| rest.get(..view.length()));
    Ok(bytes.ok_or_else(|| format!("buffer view {} ends after its buffer does", view.index()))?)
}
