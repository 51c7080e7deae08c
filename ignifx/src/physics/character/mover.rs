//! One move of a character: out of what it overlaps, and then along the ground or through the air.

use glam::{DVec3, Vec3};
use rapier3d::prelude::{Collider, QueryPipeline, RigidBody, RigidBodyHandle};
use smallvec::SmallVec;

use super::CharacterController;
use super::obstacles::{Obstacles, Touch, Touches};
use crate::physics::sweep::{Capsule, GRAZING};

/// A longer move is made in longer strides.
const MAX_STRIDES: f64 = 256.0;
/// The most casts in one slide.
const MAX_CASTS: usize = 256;
/// However high the slope limit, a surface with less of an upward normal is a wall.
const LEAST_UP: f64 = 0.01;

/// A character during one move.
pub(super) struct Mover<'a> {
    pub(super) obstacles: Obstacles<'a>,
    /// Where it began, with its skin.
    start: Capsule,
    /// How far it has come. Far from the origin, this is finer than its transform.
    pub(super) travelled: DVec3,
    /// What it has touched, in order.
    pub(super) touched: Touches,
    /// The upward part of the normal of the steepest slope that it walks on.
    pub(super) min_up: f64,
    pub(super) step_offset: f64,
    pub(super) push_mass: f32,
    /// A distance that is lost in rounding.
    pub(super) slop: f64,
}

/// A point in a move, to go back to after trying something.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) travelled: DVec3,
    touched: usize,
}

impl<'a> Mover<'a> {
    pub(super) fn new(
        queries: QueryPipeline<'a>,
        own: &Collider,
        settings: &CharacterController,
    ) -> Option<Self> {
        let mut start = Capsule::of(own.shape(), own.position())?;
        start.radius += f64::from(settings.skin_width);
        let ([low, high], radius) = (start.ends, start.radius);
        let rounding = low.abs().max_element() * 2.0 * f64::from(f32::EPSILON);
        Some(Self {
            obstacles: Obstacles::new(queries, radius as f32 / 2.0),
            start,
            travelled: DVec3::ZERO,
            touched: Touches::new(),
            min_up: (f64::from(settings.slope_limit).to_radians().cos() - 1e-4).max(LEAST_UP),
            step_offset: f64::from(settings.step_offset).min(high.y - low.y + 2.0 * radius),
            push_mass: settings.push_mass,
            slop: (radius * 5e-5 + rounding).min(radius / 64.0),
        })
    }

    /// Goes along with a platform, as far as all else allows.
    pub(super) fn ride(&mut self, platform: Option<RigidBodyHandle>, motion: Vec3) {
        if motion != Vec3::ZERO {
            self.obstacles.ignore(platform);
            self.shift(motion.as_dvec3());
            self.obstacles.ignore(None);
        }
    }

    /// Makes the move that was asked for, and gives what it ends up standing on.
    ///
    /// Sideways and vertical motion are kept apart, so that neither turns into the other: no push
    /// downwards slows a climb, and no run at a cliff gains height.
    pub(super) fn walk(
        &mut self,
        wanted: Vec3,
        was_grounded: bool,
        is_rising: bool,
    ) -> Option<Touch> {
        let wanted = wanted.as_dvec3();
        let touches = self.depenetrate(was_grounded);
        let mut ground = self.initial_ground(&touches, wanted, was_grounded, is_rising);
        let strides = (wanted.with_y(0.0).length() / self.stride()).ceil().clamp(1.0, MAX_STRIDES);
        let motion = wanted / strides;
        let (across, vertical) = (motion.with_y(0.0), DVec3::Y * motion.y);
        for _ in 0..strides as u32 {
            let before = self.travelled;
            let leaves = |it: &Touch| motion.y > 0.0 && motion.dot(self.floor_of(it)) > 0.0;
            ground = match ground.filter(|it| !leaves(it)) {
                Some(ground) => {
                    self.walk_on(ground, across).or_else(|| self.fall(vertical, across))
                }
                None => {
                    self.shift(vertical.max(DVec3::ZERO));
                    self.fly(across);
                    self.fall(vertical, across)
                }
            };
            if self.travelled == before {
                break;
            }
        }
        self.touched.extend(ground);
        ground
    }

    /// Pushes it out of what it overlaps, and gives what it then touches. A dynamic body is left
    /// for the solver to push away, unless it is underfoot.
    fn depenetrate(&mut self, was_grounded: bool) -> Touches {
        for _ in 0..8 {
            let deepest = match self.obstacles.buried(&self.capsule()) {
                Some(holder) => {
                    let way_out = self.floor_within().unwrap_or(holder);
                    // What comes down on it does not lift it on top.
                    let feet = self.capsule().bottom() - self.radius() / 10.0;
                    let is_overhead = self.obstacles.underside(holder.collider) > feet;
                    if was_grounded && is_overhead && self.is_walkable(&way_out) {
                        self.touched.push(holder);
                        break;
                    }
                    self.obstacles.leave(holder.collider);
                    way_out
                }
                None => {
                    let touches = self.touching();
                    let is_firm =
                        |it: &Touch| self.dynamic_body(it).is_none() || self.is_walkable(it);
                    match touches
                        .iter()
                        .find(|it| it.gap.distance < -2.0 * self.slop && is_firm(it))
                    {
                        Some(&overlap) => overlap,
                        None => return touches,
                    }
                }
            };
            self.touched.push(deepest);
            let before = self.travelled;
            self.shift(deepest.gap.normal * -deepest.gap.distance);
            if self.travelled == before {
                break;
            }
        }
        self.touching()
    }

    /// A floor that it is sunk in. The way out is up, even where the side of a tile is nearer.
    fn floor_within(&mut self) -> Option<Touch> {
        let capsule @ Capsule { ends: [low, top], radius } = self.capsule();
        let probe = Capsule::sphere(top + DVec3::Y * radius / 2.0, radius / 100.0);
        let down = DVec3::Y * (capsule.bottom() - probe.bottom());
        let (time, mut floor) = self.obstacles.cast(&probe, down, 0.0)?;
        let is_floor =
            time > 0.0 && floor.gap.point.y >= low.y - self.slop && self.is_walkable(&floor);
        (floor.gap.normal, floor.gap.distance) = (DVec3::Y, capsule.bottom() - floor.gap.point.y);
        is_floor.then_some(floor)
    }

    /// Moves sideways through the air. A slope beyond the limit stops it as a wall would.
    pub(super) fn fly(&mut self, across: DVec3) {
        self.slide(across, true, |_| None);
    }

    fn shift(&mut self, motion: DVec3) {
        self.slide(motion, false, |_| None);
    }

    /// Moves by as much of `motion` as is left by sliding along what it meets, or until `arrived`,
    /// which is asked at each touch, gives something.
    pub(super) fn slide(
        &mut self,
        motion: DVec3,
        is_level: bool,
        mut arrived: impl FnMut(&mut Self) -> Option<Touch>,
    ) -> Option<Touch> {
        let (mut left, mut normals) = (1.0_f64, SmallVec::<[DVec3; 4]>::new());
        for _ in 0..MAX_CASTS {
            let allowed = clip(motion, &normals);
            if allowed == DVec3::ZERO || left <= 0.0 || normals.len() > 8 {
                break;
            }
            // In short lengths, so that it goes round an edge and not off at a tangent.
            let most = if normals.is_empty() { 1.0 } else { self.stride() / allowed.length() };
            let share = left.min(most.max(1.0 / 64.0));
            let (done, touch) = self.advance(allowed * share);
            left -= share * done;
            if touch.is_none() || allowed.length() * share * done > self.slop {
                normals.clear();
            }
            let Some(touch) = touch else { continue };
            if let Some(found) = arrived(self) {
                return Some(found);
            }
            let normal = touch.gap.normal;
            normals.push(normal);
            if is_level && normal.y > 0.0 && !self.is_walkable(&touch) {
                normals.extend(normal.with_y(0.0).try_normalize());
            }
        }
        None
    }

    /// Moves in a straight line until it touches something. Gives the fraction that it made.
    pub(super) fn advance(&mut self, motion: DVec3) -> (f64, Option<Touch>) {
        let (done, touch) = self.obstacles.cast(&self.capsule(), motion, self.slop).unzip();
        let done = done.unwrap_or(1.0);
        self.travelled += motion * done;
        self.touched.extend(touch);
        (done, touch)
    }

    pub(super) fn touching(&mut self) -> Touches {
        self.obstacles.touching(&self.capsule(), 4.0 * self.slop)
    }

    pub(super) fn capsule(&self) -> Capsule {
        self.start.moved(self.travelled)
    }

    pub(super) fn radius(&self) -> f64 {
        self.start.radius
    }

    /// How far it goes sideways between looks at the ground.
    pub(super) fn stride(&self) -> f64 {
        self.radius() / 4.0
    }

    pub(super) fn dynamic_body(&self, touch: &Touch) -> Option<&'a RigidBody> {
        self.obstacles.body_of(touch.collider).filter(|it| it.is_dynamic())
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { travelled: self.travelled, touched: self.touched.len() }
    }

    pub(super) fn back_to(&mut self, mark: Mark) {
        self.travelled = mark.travelled;
        self.touched.truncate(mark.touched);
    }
}

/// Whether a motion heads into none of these surfaces.
pub(super) fn clears(motion: DVec3, normals: &[DVec3]) -> bool {
    let least = -0.5 * GRAZING * motion.length();
    normals.iter().all(|it| it.dot(motion) >= least)
}

/// The nearest motion to `wanted` that clears the surfaces: itself, along one, or along a crease.
pub(super) fn clip(wanted: DVec3, normals: &[DVec3]) -> DVec3 {
    if clears(wanted, normals) {
        return wanted;
    }
    let along_one = normals.iter().map(|&it| wanted.reject_from_normalized(it));
    let pairs =
        normals.iter().enumerate().flat_map(|(i, a)| normals[..i].iter().map(|b| a.cross(*b)));
    let creases =
        pairs.filter_map(DVec3::try_normalize).map(|it| wanted.project_onto_normalized(it));
    furthest(wanted, along_one.chain(creases).filter(|&it| clears(it, normals)))
}

/// The option that gets furthest towards `wanted`, or zero if none gets anywhere.
pub(super) fn furthest(wanted: DVec3, options: impl Iterator<Item = DVec3>) -> DVec3 {
    // Rounding in a level's rotations must not make a character creep along a wall that it faces.
    let options = options.filter(|it| it.dot(wanted) > 1e-8 * wanted.length_squared());
    options.max_by(|a, b| a.dot(wanted).total_cmp(&b.dot(wanted))).unwrap_or_default()
}
