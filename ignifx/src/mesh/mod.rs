//! Shapes made of triangles, to draw or to collide with. They need either `window` or `physics`.

mod capture;
mod codes;
mod file;
mod primitives;

use std::sync::OnceLock;

use glam::{Vec2, Vec3};

#[cfg(feature = "window")]
use crate::render::Bounds;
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

    fn pack(&self) -> PackedVertex {
        let ([x, y, z], [nx, ny, nz]) = (self.position.to_array(), self.normal.to_array());
        let [r, g, b, a] = self.color;
        [x, y, z, nx, ny, nz, self.uv.x, self.uv.y, r, g, b, a]
    }

    fn unpack([x, y, z, nx, ny, nz, u, v, color @ ..]: PackedVertex) -> Self {
        Self { color, ..Self::new([x, y, z].into(), [nx, ny, nz].into(), [u, v].into()) }
    }
}

/// A vertex as the shader and save games have it, whatever [`Vertex`] comes to hold.
pub(crate) type PackedVertex = [f32; 12];

/// A shape made of triangles, from a `.mesh.json` file or from code.
///
/// ```
/// use ignifx::mesh::Vertex;
/// use ignifx::prelude::*;
///
/// let corners = [Vec3::ZERO, Vec3::Y, Vec3::X].map(|at| Vertex::new(at, Vec3::NEG_Z, at.truncate()));
/// let sail = Mesh::new(corners.to_vec(), vec![[0, 1, 2]])?;
///
/// // A `MeshRenderer` or a `MeshCollider` takes the handle.
/// let app = App::headless();
/// let sail: Asset<Mesh> = app.world().assets().add(sail);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[asset(name = "mesh", extensions("mesh.json"))]
#[derive(Clone, Debug)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    #[cfg(feature = "window")]
    bounds: Bounds,
    fingerprint: OnceLock<u64>,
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

    fn trusted(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Self {
        Self {
            #[cfg(feature = "window")]
            bounds: Bounds::around(vertices.iter().map(|vertex| vertex.position)),
            fingerprint: OnceLock::new(),
            vertices,
            triangles,
        }
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The corners of each triangle, as positions in [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    #[cfg(feature = "window")]
    pub(crate) fn packed_vertices(&self) -> Vec<PackedVertex> {
        self.vertices.iter().map(Vertex::pack).collect()
    }

    #[cfg(feature = "window")]
    pub(crate) fn bounds(&self) -> Bounds {
        self.bounds
    }
}
