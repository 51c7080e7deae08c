//! A stride along the ground: up slopes and steps, and along walls.

use glam::DVec3;
use smallvec::SmallVec;

use super::mover::{Mover, clears, furthest};
use super::obstacles::Touch;

/// The most turns that one stride takes.
const MAX_TURNS: usize = 16;

/// The normals of what a character has run into without moving.
struct Surfaces {
    floors: SmallVec<[DVec3; 2]>,
    walls: SmallVec<[DVec3; 4]>,
}

impl Surfaces {
    fn on(floor: DVec3) -> Self {
        Self { floors: SmallVec::from_slice(&[floor]), walls: SmallVec::new() }
    }

    /// A level motion, raised or lowered onto the floors.
    fn on_floors(&self, across: DVec3) -> DVec3 {
        let rises = self.floors.iter().map(|floor| -floor.dot(across) / floor.y);
        across.with_y(rises.fold(f64::MIN, f64::max))
    }

    /// The motion over the floors that is nearest to `across` and clears the walls.
    fn allow(&self, across: DVec3) -> DVec3 {
        let is_clear = |&it: &DVec3| clears(self.on_floors(it), &self.walls);
        if is_clear(&across) {
            return self.on_floors(across);
        }
        let pairs = self.floors.iter().flat_map(|a| self.walls.iter().map(|b| a.cross(*b)));
        let creases = pairs.filter_map(|it| it.with_y(0.0).try_normalize());
        let options = creases.map(|it| across.project_onto_normalized(it)).filter(is_clear);
        self.on_floors(furthest(across, options))
    }
}

impl Mover<'_> {
    /// Gives what it stands on afterwards; nothing if it has walked off a drop.
    pub(super) fn walk_on(&mut self, mut ground: Touch, across: DVec3) -> Option<Touch> {
        let (mut left, mut surfaces) = (1.0, Surfaces::on(self.floor_of(&ground)));
        for _ in 0..MAX_TURNS {
            let motion = surfaces.allow(across * left);
            if motion == DVec3::ZERO {
                break;
            }
            // It keeps its speed over the ground, up to 45°.
            let motion = motion.clamp_length_max(motion.with_y(0.0).length() * 2.0_f64.sqrt());
            let start = self.mark();
            let (mut done, mut blocker) = self.advance(motion);
            let at_start = blocker.filter(|_| motion.length() * done <= self.slop);
            if let Some(touch) = at_start {
                self.travelled = start.travelled;
                let top = self.climbable(&touch, &ground);
                match top {
                    Some(_) if self.is_walkable(&touch) => surfaces.floors.push(touch.gap.normal),
                    Some(top) => (done, blocker) = self.step_up(motion.with_y(0.0), top, &ground),
                    None => surfaces.walls.push(touch.gap.normal),
                }
                if top.is_none() || self.is_walkable(&touch) {
                    continue;
                }
            }

            let settled = self.settle(&ground, across);
            // A step that gets it nowhere, or leaves it in the air, is a wall after all.
            let gain = (self.travelled - start.travelled).with_y(0.0).dot(motion.with_y(0.0));
            let least = self.slop.min(motion.length() / 2.0) * motion.with_y(0.0).length();
            if let Some(step) = at_start.filter(|_| settled.is_none() || gain <= least) {
                let is_new = |it: &Touch| it.gap.normal.with_y(0.0).dot(motion) < -least;
                let wall = blocker.filter(is_new).unwrap_or(step);
                self.back_to(start);
                self.touched.push(wall);
                surfaces.walls.push(wall.gap.normal.with_y(0.0).normalize_or_zero());
                continue;
            }
            // The slant of the edge that it leaves must not pull it down.
            if settled.is_none() && motion.y < 0.0 {
                self.back_to(start);
                done = 0.0;
            }
            left *= 1.0 - done;
            let Some(settled) = settled else {
                self.fly(across * left);
                return None;
            };
            (ground, surfaces) = (settled, Surfaces::on(self.floor_of(&settled)));
        }
        Some(ground)
    }

    /// Rises only as far as the stride needs, so that a low ceiling is no bar, and then strides.
    fn step_up(&mut self, across: DVec3, top: DVec3, ground: &Touch) -> (f64, Option<Touch>) {
        let capsule = self.capsule();
        let most = DVec3::Y * (top.y - capsule.bottom() + 2.0 * self.slop);
        let spare = self.obstacles.cast(&capsule.moved(across + most), -most, self.slop);
        self.advance(most * (1.0 - spare.map_or(0.0, |it| it.0)));
        let (done, blocker) = self.advance(across);
        // On a narrow tread it meets the next step before it is over this one.
        let blocked = blocker.filter(|_| across.length() * done <= self.slop);
        match blocked.and_then(|it| self.climbable(&it, ground)) {
            Some(next) if next.y > top.y + self.stride() / 4.0 => {
                self.step_up(across, next, ground)
            }
            _ => (done, blocker),
        }
    }

    /// As [`step_top`](Self::step_top), but a body that is light enough is pushed, and not climbed.
    fn climbable(&mut self, touch: &Touch, ground: &Touch) -> Option<DVec3> {
        let is_light = self.dynamic_body(touch).is_some_and(|it| it.mass() <= self.push_mass);
        let pushes = is_light && touch.collider != ground.collider && !self.is_walkable(touch);
        self.step_top(touch, ground).filter(|_| !pushes)
    }
}
