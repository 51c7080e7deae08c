//! Building the shapes that are made of points: meshes, hulls and heightfields.

use std::f32::consts::TAU;
use std::hash::Hasher;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3, vec3};
use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{Cuboid, SharedShape};
use xxhash_rust::xxh3::Xxh3Default;

use super::geometry::is_diagonal;
use super::shape::Shape;
use super::{HeightfieldCollider, hull};
use crate::mesh::Mesh;
use crate::physics::limits::{self, LENGTH};
use crate::{Code, Error, Result};

const MAX_TRIANGLES: usize = 1 << 21;
const MAX_SAMPLES: u64 = 4097 * 4097;
/// How many sides a cylinder has once it is stretched.
const SIDES: u8 = 32;

/// Positions, and the corners of each triangle.
pub(super) type Triangles = (Vec<Vec3>, Vec<[u32; 3]>);

/// All that a shape is made from, in its entity's space.
pub(super) enum Recipe<'a> {
    /// A box or a cylinder, which its matrix deforms.
    Primitive(Shape),
    Meshes {
        parts: Vec<(Arc<Mesh>, Affine3A)>,
        convex: bool,
    },
    Heightfield(&'a HeightfieldCollider),
}

impl Recipe<'_> {
    /// The same for equal recipes, in any process.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        let mut write = |tag: u64, numbers: &[f32]| {
            hasher.write_u64(tag);
            for chunk in numbers.chunks(256) {
                let bytes = Vec::from_iter(chunk.iter().map(|it| it.to_le_bytes()));
                hasher.write(bytes.as_flattened());
            }
        };
        match self {
            Self::Primitive(Shape::Box { size }) => write(0, &size.to_array()),
            Self::Primitive(Shape::Cylinder { radius, height }) => write(1, &[*radius, *height]),
            Self::Primitive(_) => {}
            Self::Meshes { parts, convex } => {
                write(2 + u64::from(*convex), &[]);
                parts.iter().for_each(|(mesh, at)| write(mesh.fingerprint(), &at.to_cols_array()));
            }
            Self::Heightfield(field) => {
                let samples = u64::from(field.samples_x) << 32 | u64::from(field.samples_z);
                write(4, &field.size.to_array());
                write(samples, &field.heights);
            }
        }
        hasher.finish()
    }

    /// Refuses what is too large or does not fit together, without reading its points.
    pub(super) fn check(&self) -> Result {
        match self {
            Self::Primitive(_) => Ok(()),
            Self::Meshes { parts, .. } => {
                check_count(parts.iter().map(|(mesh, _)| mesh.triangles().len()).sum())
            }
            Self::Heightfield(field) => check_samples(field),
        }
    }

    /// `None` if `stretch` shrinks it to nothing.
    pub(super) fn build(&self, stretch: Mat3) -> Result<Option<SharedShape>> {
        match self {
            Self::Primitive(shape) => hull::shape(stretched(primitive(*shape), stretch)?),
            Self::Heightfield(field) => heightfield(field, stretch),
            Self::Meshes { parts, convex } => {
                let mesh = merged(parts)?;
                if *convex {
                    hull::shape(stretched(hull::around(&mesh)?, stretch)?)
                } else {
                    triangle_mesh(mesh, stretch)
                }
            }
        }
    }
}

fn check_count(triangles: usize) -> Result {
    if triangles <= MAX_TRIANGLES {
        return Ok(());
    }
    let message = format!(
        "it has {triangles} triangles, but a collider may have {MAX_TRIANGLES}; split or simplify it"
    );
    Err(Error::new(Code::BAD_MESH, message))
}

fn check_samples(field: &HeightfieldCollider) -> Result {
    let (x, z, count) = (field.samples_x, field.samples_z, field.heights.len());
    let samples = u64::from(x) * u64::from(z);
    let message = if x < 2 || z < 2 || samples > MAX_SAMPLES {
        format!("it has {x} by {z} samples, but needs 2 each way and at most {MAX_SAMPLES} in all")
    } else if samples != count as u64 {
        format!("it has {count} heights, but {x} by {z} samples need {samples}")
    } else {
        return limits::vector(Code::BAD_HEIGHTFIELD, "the size", field.size, LENGTH);
    };
    Err(Error::new(Code::BAD_HEIGHTFIELD, message))
}

fn primitive(shape: Shape) -> Triangles {
    let Shape::Cylinder { radius, height } = shape else {
        return Cuboid::new(shape.build().compute_local_aabb().half_extents()).to_trimesh();
    };
    let rims = (0..SIDES).flat_map(|side| {
        let (sin, cos) = (f32::from(side) / f32::from(SIDES) * TAU).sin_cos();
        [0.5, -0.5].map(|end| vec3(sin * radius, end * height, cos * radius))
    });
    let count = 2 * u32::from(SIDES);
    let walls = (0..count).step_by(2).flat_map(|top| {
        let next = (top + 2) % count;
        [[top, top + 1, next + 1], [top, next + 1, next]]
    });
    let caps = (2..count - 2).step_by(2).flat_map(|it| [[0, it, it + 2], [1, it + 3, it + 1]]);
    (rims.collect(), walls.chain(caps).collect())
}

/// The parts as one mesh, without the triangles that have no area.
fn merged(parts: &[(Arc<Mesh>, Affine3A)]) -> Result<Triangles> {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for (mesh, matrix) in parts {
        let (first, mirrors) = (points.len() as u32, matrix.matrix3.determinant() < 0.0);
        points.extend(mesh.vertices().iter().map(|it| matrix.transform_point3(it.position)));
        triangles
            .extend(mesh.triangles().iter().map(|&it| wound(it, mirrors).map(|at| first + at)));
    }
    let count = triangles.len();
    triangles.retain(|it| has_area(&points, it));
    let message = match (count, triangles.len()) {
        (0, _) => "its mesh has no triangles".to_owned(),
        (_, 0) => format!("none of the {count} triangles of its mesh has any area"),
        _ => return Ok((points, triangles)),
    };
    Err(Error::new(Code::BAD_MESH, message))
}

/// A mirror would turn a triangle inside out.
fn wound([a, b, c]: [u32; 3], mirrors: bool) -> [u32; 3] {
    if mirrors { [a, c, b] } else { [a, b, c] }
}

fn has_area(points: &[Vec3], triangle: &[u32; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| points[corner as usize].as_dvec3());
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let width = (b - a).cross(c - a).length() / longest;
    width > (longest * 1e-7).max(f64::from(*LENGTH.start()))
}

fn stretched((mut points, mut triangles): Triangles, stretch: Mat3) -> Result<Triangles> {
    let mirrors = stretch.determinant() < 0.0;
    points.iter_mut().for_each(|point| *point = stretch * *point);
    triangles.iter_mut().for_each(|triangle| *triangle = wound(*triangle, mirrors));
    let reach = -*LENGTH.end()..=*LENGTH.end();
    let check = |&point| limits::vector(Code::BAD_MESH, "a scaled vertex", point, reach.clone());
    points.iter().try_for_each(check)?;
    Ok((points, triangles))
}

fn triangle_mesh(mesh: Triangles, stretch: Mat3) -> Result<Option<SharedShape>> {
    let (points, mut triangles) = stretched(mesh, stretch)?;
    if stretch != Mat3::IDENTITY {
        triangles.retain(|it| has_area(&points, it));
    }
    Ok(SharedShape::trimesh(points, triangles).ok())
}

fn heightfield(field: &HeightfieldCollider, stretch: Mat3) -> Result<Option<SharedShape>> {
    let (columns, rows) = (field.samples_x as usize, field.samples_z as usize);
    let (scale, reach) = (field.size * stretch.diagonal(), *LENGTH.end());
    let is_usable = |height: &f32| (height * scale.y).abs() <= reach;
    if let Some(index) = field.heights.iter().position(|it| !is_usable(it)) {
        let height = field.heights[index];
        let message = format!("height {index} is {height:?}, but must be within {reach:?} m of 0");
        return Err(Error::new(Code::BAD_HEIGHTFIELD, message));
    }
    // Parry's has no negative scale and no shear.
    let is_sheared = !is_diagonal(stretch);
    let mirrors = scale.x < 0.0 && !is_sheared;
    let heights = Array2::from_fn(rows, columns, |z, x| {
        field.heights[z * columns + if mirrors { columns - 1 - x } else { x }]
    });
    if is_sheared {
        check_count(2 * (rows - 1) * (columns - 1))?;
        return triangle_mesh(HeightField::new(heights, field.size).to_trimesh(), stretch);
    }
    limits::vector(Code::BAD_HEIGHTFIELD, "the size in the world", scale.abs(), 0.0..=reach)?;
    if (scale.x.abs() / columns as f32).min(scale.z / rows as f32) < *LENGTH.start() {
        return Ok(None);
    }
    let mut shape = HeightField::new(heights, scale.abs());
    if mirrors {
        for (z, x) in (0..rows - 1).flat_map(|z| (0..columns - 1).map(move |x| (z, x))) {
            shape.set_cell_status(z, x, HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
        }
    }
    Ok(Some(SharedShape::new(shape)))
}
