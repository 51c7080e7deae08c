//! What the `gltf` crate takes on trust, and would panic on or misread in a damaged file.

use gltf::accessor::{DataType, Dimensions};
use gltf::json::validation::Checked;
use gltf::{Accessor, Document, Primitive, Semantic};

use super::geometry::MAX_VERTICES;
use crate::assets::LoadError;

const BINARY_HEADER: u32 = 12;

/// The document, and the binary chunk of a `.glb` file.
pub(super) fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>), LoadError> {
    let length = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..)?.first_chunk());
    if length.is_some_and(|&length| u32::from_le_bytes(length) < BINARY_HEADER) {
        return Err("its header is damaged".into());
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(bytes)?;
    let mut root = document.into_json();
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        // An editor may add attributes of its own, such as `_ID`.
        primitive.attributes.remove(&Checked::Invalid);
        let mut accessors = primitive.attributes.values().map(|index| index.value());
        if let Some(index) = accessors.find(|&index| index >= root.accessors.len()) {
            return Err(format!("it has no accessor {index}").into());
        }
    }
    for image in &mut root.images {
        // The format is told from the bytes, and an image with none becomes a placeholder.
        image.mime_type.get_or_insert_with(|| gltf::json::image::MimeType(String::new()));
        image.uri.get_or_insert_with(|| "data:;base64,".to_owned());
    }
    Ok((Document::from_json(root)?, blob))
}

/// Checks each accessor that is read from `primitive`, which has this many `vertices`.
pub(super) fn check(
    primitive: &Primitive,
    vertices: usize,
    buffers: &[Vec<u8>],
) -> Result<(), LoadError> {
    use DataType::{F32, U8, U16, U32};
    use Dimensions::{Scalar, Vec2, Vec3, Vec4};

    let uses: [(_, _, &[Dimensions], &[DataType]); 5] = [
        ("positions", primitive.get(&Semantic::Positions), &[Vec3], &[F32]),
        ("normals", primitive.get(&Semantic::Normals), &[Vec3], &[F32]),
        ("texture coordinates", primitive.get(&Semantic::TexCoords(0)), &[Vec2], &[U8, U16, F32]),
        ("colours", primitive.get(&Semantic::Colors(0)), &[Vec3, Vec4], &[U8, U16, F32]),
        ("indices", primitive.indices(), &[Scalar], &[U8, U16, U32]),
    ];
    for (purpose, accessor, shapes, numbers) in uses {
        let Some(accessor) = accessor else { continue };
        let (count, shape, number) =
            (accessor.count(), accessor.dimensions(), accessor.data_type());
        let fault = if !shapes.contains(&shape) || !numbers.contains(&number) {
            format!("holds {shape:?} of {number:?}, which cannot be {purpose}")
        } else if !has_its_items(&accessor, buffers)? {
            format!("does not have {count} items")
        } else if shape != Scalar && count < vertices {
            format!("has {count} {purpose} for {vertices} vertices")
        } else {
            continue;
        };
        return Err(format!("accessor {} {fault}", accessor.index()).into());
    }
    Ok(())
}

fn has_its_items(accessor: &Accessor, buffers: &[Vec<u8>]) -> Result<bool, LoadError> {
    let holds = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
        let (length, stride) =
            (super::viewed(&view, buffers)?.len(), view.stride().unwrap_or(size));
        let end = || offset.saturating_add((count - 1) * stride + size);
        Ok::<_, LoadError>((1..=MAX_VERTICES).contains(&count) && stride >= size && end() <= length)
    };
    let (count, size) = (accessor.count(), accessor.size());
    let mut fits = match accessor.view() {
        Some(view) => holds(view, accessor.offset(), count, size)?,
        None => (1..=MAX_VERTICES).contains(&count),
    };
    if let Some(sparse) = accessor.sparse() {
        let (indices, values) = (sparse.indices(), sparse.values());
        fits &=
            holds(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())?
                && holds(values.view(), values.offset(), sparse.count(), size)?;
    }
    Ok(fits)
}
