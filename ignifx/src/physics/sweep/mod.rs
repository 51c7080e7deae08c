//! Distances and casts of spheres and capsules that stay exact against shapes of any size.
//!
//! Parry's general cast loses so much precision against a floor a few tens of metres wide that a
//! character sinks through it. So these work directly on each convex shape, in `f64`.

mod convex;
mod shape_cast;

use glam::DVec3;
use rapier3d::math::Pose;
use rapier3d::prelude::Shape;

pub(super) use self::convex::{Convex, Frame};
pub(super) use self::shape_cast::shape_cast;

/// The gap at which a cast has converged.
const TOLERANCE: f64 = 1e-7;
/// A shape that approaches at less than this fraction of its speed is sliding past, and misses.
pub(super) const GRAZING: f64 = 1e-5;

/// The points within `radius` of a segment. A sphere's two ends are the same.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    /// The lower end comes first.
    pub(super) ends: [DVec3; 2],
    pub(super) radius: f64,
}

impl Capsule {
    pub(super) fn of(shape: &dyn Shape, pose: &Pose) -> Option<Self> {
        let capsule = shape.as_capsule().map(|it| ([it.segment.a, it.segment.b], it.radius));
        let ball = || shape.as_ball().map(|it| (Default::default(), it.radius));
        let ((ends, radius), frame) = (capsule.or_else(ball)?, Frame::of(pose));
        let [a, b] = ends.map(|end| frame.to_world(end.as_dvec3()));
        Some(Self { ends: if a.y <= b.y { [a, b] } else { [b, a] }, radius: radius.into() })
    }

    pub(super) fn sphere(center: DVec3, radius: f64) -> Self {
        Self { ends: [center; 2], radius }
    }

    pub(super) fn moved(self, by: DVec3) -> Self {
        Self { ends: [self.ends[0] + by, self.ends[1] + by], ..self }
    }

    /// The height of its lowest point.
    pub(super) fn bottom(&self) -> f64 {
        self.ends[0].y - self.radius
    }
}

/// What lies between a shape and a capsule.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Negative if they overlap.
    pub(super) distance: f64,
    /// The nearest point of the shape, and the way out of it there.
    pub(super) point: DVec3,
    pub(super) normal: DVec3,
}

impl Convex {
    /// `None` if the capsule's very axis is in the shape, which leaves no nearest way out.
    pub(super) fn gap(&self, capsule: &Capsule) -> Option<Gap> {
        let (on_axis, on_core) = self.nearest_pair(capsule.ends);
        let apart = on_axis.distance(on_core);
        (apart > TOLERANCE).then(|| {
            let normal = (on_axis - on_core) / apart;
            let distance = apart - self.padding - capsule.radius;
            Gap { distance, point: on_core + normal * self.padding, normal }
        })
    }

    /// The nearest points of a segment and of the core. The distance is convex along the segment,
    /// so this finds the root of its slope, by the Illinois method.
    fn nearest_pair(&self, [a, b]: [DVec3; 2]) -> (DVec3, DVec3) {
        let sample = |point: DVec3| {
            let nearest = self.nearest_on_core(point);
            ((point, nearest), (point - nearest).dot(b - a))
        };
        let (mut best, slope) = sample(a);
        if slope >= 0.0 {
            return best;
        }
        let mut bracket = [(a, slope); 2];
        (best, bracket[1].1) = sample(b);
        bracket[1].0 = b;
        if bracket[1].1 <= 0.0 {
            return best;
        }
        let (flat, mut last) = (1e-12 * a.distance_squared(b), None);
        for _ in 0..48 {
            let [(low, down), (high, up)] = bracket;
            let (pair, slope) = sample(low.lerp(high, down / (down - up)));
            best = pair;
            if slope.abs() <= flat {
                break;
            }
            let side = usize::from(slope > 0.0);
            bracket[side] = (pair.0, slope);
            if last.replace(side) == Some(side) {
                bracket[1 - side].1 /= 2.0;
            }
        }
        best
    }

    /// The first touch within `limit` times `motion`, by Newton's method on the gap, which is convex
    /// in time and so is never overshot. A path that would never get deeper than `slop` misses, so
    /// that the seams of a surface do not stop what slides along it.
    pub(super) fn cast(
        &self,
        capsule: &Capsule,
        motion: DVec3,
        limit: f64,
        slop: f64,
    ) -> Option<(f64, Gap)> {
        const ROUNDS: u8 = 48;
        let (speed, mut time, mut touch) = (motion.length(), 0.0, None);
        for round in 1..=ROUNDS {
            let Some(gap) = self.gap(&capsule.moved(motion * time)) else { break };
            let closing = -gap.normal.dot(motion);
            if closing <= GRAZING * speed {
                return None;
            }
            if gap.distance <= TOLERANCE || round == ROUNDS {
                touch = touch.or(Some((time, gap)));
                // It would get this deep even into a corner.
                let least_depth = capsule.radius * (closing / speed).powi(2) / 2.0;
                if least_depth - gap.distance >= slop - TOLERANCE {
                    break;
                }
            }
            time += (gap.distance + if touch.is_some() { slop } else { 0.0 }) / closing;
            if touch.is_none() && time > limit {
                return None;
            }
        }
        touch
    }
}
