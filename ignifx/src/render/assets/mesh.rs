//! Triangles.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use crate::{Code, Error, Result, asset};

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Where it is, in the entity's space.
    pub position: Vec3,
    /// The direction in which the surface faces.
    pub normal: Vec3,
    /// Its place in a texture: (0, 0) is the top left corner, and (1, 1) the bottom right.
    pub uv: Vec2,
    /// Multiplies the base colour: red, green, blue and opacity, in linear light.
    pub color: [f32; 4],
}

impl Vertex {
    /// A white vertex.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: [1.0; 4] }
    }

    pub(in crate::render) fn pack(&self) -> PackedVertex {
        let ([x, y, z], [nx, ny, nz]) = (self.position.to_array(), self.normal.to_array());
        let [r, g, b, a] = self.color;
        [x, y, z, nx, ny, nz, self.uv.x, self.uv.y, r, g, b, a]
    }

    pub(super) fn unpack([x, y, z, nx, ny, nz, u, v, color @ ..]: PackedVertex) -> Self {
        Self { color, ..Self::new([x, y, z].into(), [nx, ny, nz].into(), [u, v].into()) }
    }
}

/// A vertex as the shader and save games have it, whatever [`Vertex`] comes to hold.
pub(in crate::render) type PackedVertex = [f32; 12];

/// A shape made of triangles, from a `.mesh.json` file or from code.
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::window::Vertex;
///
/// let corners = [Vec3::ZERO, Vec3::Y, Vec3::X].map(|at| Vertex::new(at, Vec3::NEG_Z, at.truncate()));
/// let sail = Mesh::new(corners.to_vec(), vec![[0, 1, 2]])?;
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// let (boat, mesh) = (world.spawn("Boat"), world.assets().add(sail));
/// world.add(boat, MeshRenderer::tinted(&mesh, Color::RED))?;
/// # Ok::<(), ignifx::Error>(())
/// ```
#[asset(name = "mesh", extensions("mesh.json"))]
#[derive(Clone, Debug)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    bounds: Bounds,
}

impl Mesh {
    /// A mesh of your own. Seen from its front, a triangle's corners go clockwise.
    ///
    /// # Errors
    /// IGX-2703 if a triangle names a vertex that is not there, or a position is not finite.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        let count = vertices.len();
        let beyond = triangles.as_flattened().iter().find(|&&corner| corner as usize >= count);
        let message = if let Some(corner) = beyond {
            format!("a triangle uses vertex {corner}, but the mesh has only {count}")
        } else if let Some(index) = vertices.iter().position(|it| !it.position.is_finite()) {
            format!("vertex {index} of the mesh is at {}", vertices[index].position)
        } else {
            return Ok(Self::trusted(vertices, triangles));
        };
        Err(Error::new(Code::BAD_GRAPHICS_DATA, message))
    }

    pub(super) fn trusted(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::around(vertices.iter().map(|vertex| vertex.position));
        Self { vertices, triangles, bounds }
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The corners of each triangle, as positions in [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub(in crate::render) fn packed_vertices(&self) -> Vec<PackedVertex> {
        self.vertices.iter().map(Vertex::pack).collect()
    }

    pub(in crate::render) fn bounds(&self) -> Bounds {
        self.bounds
    }
}

/// A box along the axes that holds a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::render) struct Bounds {
    pub center: Vec3A,
    pub half_size: Vec3A,
}

impl Bounds {
    pub fn around(points: impl Iterator<Item = Vec3>) -> Self {
        let corners = points.map(Vec3A::from).map(|point| (point, point));
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Self { center: low.midpoint(high), half_size: (high - low) / 2.0 }
    }

    /// The centre and radius of a sphere that holds the box once `matrix` has placed it.
    #[inline(always)]
    pub fn sphere(&self, matrix: &Affine3A) -> (Vec3A, f32) {
        let reach = matrix.matrix3.abs() * self.half_size;
        (matrix.transform_point3a(self.center), reach.length())
    }
}
