//! Turns a glTF scene into one left-handed mesh per material.

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, Vec2, Vec3, vec3};
use gltf::mesh::{Mode, Semantic};
use gltf::{Document, Primitive};

use crate::assets::LoadError;
use crate::render::{Mesh, Vertex};

/// Nodes that share a mesh each get a copy, so a small file can ask for a great many.
pub(super) const MAX_VERTICES: usize = 1 << 24;

#[derive(Default)]
struct Geometry {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

pub(super) fn flatten<'a>(
    document: &'a Document,
    buffers: &[Vec<u8>],
) -> Result<Vec<(gltf::Material<'a>, Mesh)>, LoadError> {
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let mirror = Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
    let roots = scene.ok_or("it has no scene")?.nodes();
    let mut pending: Vec<_> = roots.map(|node| (node, mirror)).collect();
    let mut visited = vec![false; document.nodes().len()];
    let (mut by_material, mut total) = (BTreeMap::new(), 0);

    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(format!("node {} is in its scene twice", node.index()).into());
        }
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, matrix)));
        let Some(mesh) = node.mesh() else { continue };
        for primitive in mesh.primitives() {
            let piece = read(&primitive, buffers)
                .map_err(|error| format!("mesh {}: {error}", mesh.index()))?;
            total += piece.vertices.len();
            if total > MAX_VERTICES {
                return Err(format!("it has more than {MAX_VERTICES} vertices").into());
            }
            let material = primitive.material();
            let entry = by_material.entry(material.index());
            let (_, merged) = entry.or_insert_with(|| (material, Geometry::default()));
            // A skin places its mesh by its joints alone, so this is the pose it was bound in.
            merged.append(piece, if node.skin().is_some() { mirror } else { matrix });
        }
    }
    let filled = by_material.into_values().filter(|(_, merged)| !merged.triangles.is_empty());
    filled.map(|(material, it)| Ok((material, Mesh::new(it.vertices, it.triangles)?))).collect()
}

fn read(primitive: &Primitive, buffers: &[Vec<u8>]) -> Result<Geometry, LoadError> {
    let Some(positions) = primitive.get(&Semantic::Positions) else {
        return Ok(Geometry::default());
    };
    super::checks::check(primitive, positions.count(), buffers)?;
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let positions = reader.read_positions().ok_or("its positions cannot be read")?;
    let mut vertices: Vec<_> =
        positions.map(|at| Vertex::new(at.into(), Vec3::ZERO, Vec2::ZERO)).collect();
    let uvs = reader.read_tex_coords(0).into_iter().flat_map(|it| it.into_f32());
    vertices.iter_mut().zip(uvs).for_each(|(vertex, uv)| vertex.uv = uv.into());
    let colors = reader.read_colors(0).into_iter().flat_map(|it| it.into_rgba_f32());
    vertices.iter_mut().zip(colors).for_each(|(vertex, color)| vertex.color = color);

    let count = vertices.len() as u32;
    let indices: Vec<u32> = match reader.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        return Err(format!("a triangle uses vertex {index}, but there are only {count}").into());
    }
    let mut geometry = Geometry { vertices, triangles: triangles(primitive.mode(), &indices) };
    match reader.read_normals() {
        Some(normals) => {
            geometry.vertices.iter_mut().zip(normals).for_each(|(it, n)| it.normal = n.into());
        }
        None => geometry = geometry.faceted(),
    }
    Ok(geometry)
}

fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let windows = indices.array_windows();
    match mode {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => windows
            .enumerate()
            .map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
        Mode::TriangleFan => windows.map(|&[_, b, c]| [indices[0], b, c]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    }
}

impl Geometry {
    /// Gives each triangle its own corners and one normal, as glTF asks when a file has none.
    fn faceted(&self) -> Self {
        let mut flat = Self::default();
        for triangle in &self.triangles {
            let corners = triangle.map(|index| self.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            let (normal, first) = ((b - a).cross(c - a), flat.vertices.len() as u32);
            flat.vertices.extend(corners.map(|corner| Vertex { normal, ..corner }));
            flat.triangles.push([first, first + 1, first + 2]);
        }
        flat
    }

    fn append(&mut self, piece: Self, matrix: Mat4) {
        let first = self.vertices.len() as u32;
        let turn_normal = Mat3::from_mat4(matrix).inverse().transpose();
        self.vertices.extend(piece.vertices.into_iter().map(|vertex| Vertex {
            position: matrix.transform_point3(vertex.position),
            normal: (turn_normal * vertex.normal).normalize_or(Vec3::Y),
            ..vertex
        }));
        // Mirroring turns a triangle inside out.
        let mirrored = matrix.determinant() < 0.0;
        self.triangles.extend(piece.triangles.into_iter().map(|[a, b, c]| {
            if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index)
        }));
    }
}
