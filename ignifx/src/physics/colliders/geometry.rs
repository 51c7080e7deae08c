//! Turning a collider's source and its entity's matrix into a shape and a rotation.

use glam::{Mat3, Quat, Vec3};
use rapier3d::glamx::MatExt;

use super::fields::Source;
use super::shape::Shape;
use crate::Capture;

/// A shear or a stretch below this fraction is the rounding that comes of turning an entity.
const ROUNDING: f32 = 2e-5;

/// A collider's shape, at its size in the world.
#[derive(Clone, Copy, PartialEq, Capture)]
pub(super) enum Geometry {
    Primitive(Shape),
    Built(ShapeKey),
}

/// Names a shape that is made of points, and so is shared and kept out of saves.
#[derive(Clone, Copy, PartialEq, Capture)]
pub(super) struct ShapeKey {
    /// A hash of all that it is made from.
    pub(super) fingerprint: u64,
    /// The scale and shear that are applied to that.
    pub(super) stretch: Mat3,
}

impl ShapeKey {
    /// Keeps six digits, so that entities which differ only in their rotation share a shape.
    pub(super) fn new(fingerprint: u64, stretch: Mat3) -> Self {
        let round = |part: f32| {
            let unit = 10_f64.powf(f64::from(part).abs().log10().floor() - 5.0);
            if part == 0.0 { 0.0 } else { ((f64::from(part) / unit).round() * unit) as f32 }
        };
        Self { fingerprint, stretch: Mat3::from_cols_array(&stretch.to_cols_array().map(round)) }
    }

    /// Whether the two differ by no more than rounding.
    pub(super) fn is_near(self, other: Self) -> bool {
        let near = |a: Vec3, b: Vec3| a.distance(b) <= a.length() * ROUNDING;
        self.fingerprint == other.fingerprint
            && (0..3).all(|axis| near(self.stretch.col(axis), other.stretch.col(axis)))
    }
}

/// A matrix as a rotation, which follows a stretch.
pub(super) struct Decomposed {
    pub(super) rotation: Quat,
    /// Diagonal unless the matrix shears. A mirror makes X negative.
    pub(super) stretch: Mat3,
}

impl Decomposed {
    /// No axis of the matrix may be zero. A capsule stays along its own axis, and the rest along Y.
    pub(super) fn new(matrix: Mat3, source: Source) -> Self {
        let main = match source {
            Source::Primitive(Shape::Capsule { direction, .. }) => direction as usize,
            _ => 1,
        };
        let (next, last) = ((main + 1) % 3, (main + 2) % 3);
        let mut axes = [Vec3::ZERO; 3];
        axes[main] = matrix.col(main).normalize();
        let across = matrix.col(next).reject_from_normalized(axes[main]).try_normalize();
        axes[next] = across.unwrap_or_else(|| axes[main].any_orthonormal_vector());
        axes[last] = axes[main].cross(axes[next]);
        let frame = Mat3::from_cols(axes[0], axes[1], axes[2]);
        let [x, y, z] = [0, 1, 2].map(|axis| without_noise(frame.transpose() * matrix.col(axis)));
        Self { rotation: Quat::from_mat3(&frame), stretch: Mat3::from_cols(x, y, z) }
    }

    /// The `scale` of its axes, except that a sheared sphere takes the greatest stretch in any
    /// direction, which stays the same as it rolls.
    pub(super) fn scale_of(&self, shape: Shape, scale: Vec3) -> Vec3 {
        if !matches!(shape, Shape::Sphere { .. }) || is_diagonal(self.stretch) {
            return scale;
        }
        let squares = (self.stretch.transpose() * self.stretch).symmetric_eigenvalues();
        Vec3::splat(squares.max_element().sqrt())
    }

    /// Whether a primitive stays one. Spheres and capsules always do, at the nearest size.
    pub(super) fn keeps(&self, shape: Shape) -> bool {
        let scale = self.stretch.diagonal().abs();
        let is_round = (scale.x - scale.z).abs() <= scale.x * ROUNDING;
        match shape {
            Shape::Sphere { .. } | Shape::Capsule { .. } => true,
            Shape::Box { .. } => is_diagonal(self.stretch),
            Shape::Cylinder { .. } => is_diagonal(self.stretch) && is_round,
        }
    }
}

pub(super) fn is_diagonal(matrix: Mat3) -> bool {
    matrix == Mat3::from_diagonal(matrix.diagonal())
}

fn without_noise(axis: Vec3) -> Vec3 {
    Vec3::select(axis.abs().cmple(Vec3::splat(axis.length() * ROUNDING)), Vec3::ZERO, axis)
}
