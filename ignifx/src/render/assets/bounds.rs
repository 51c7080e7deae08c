//! What culling knows of a shape.

use glam::{Affine3A, Vec3, Vec3A};

/// A box along the axes that holds a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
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
