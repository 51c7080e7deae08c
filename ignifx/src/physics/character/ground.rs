//! What a character stands on.
//!
//! A touch is *walkable* if its normal is within the slope limit. A capsule meets an edge at a
//! slant however level its top is, so a steeper touch holds it too if it is at or just under a
//! *ledge*: a point from which nothing in the whole world rises more steeply than the limit.

use glam::DVec3;
use smallvec::SmallVec;

use super::mover::{Mark, Mover, clip};
use super::obstacles::Touch;
use crate::physics::sweep::Capsule;

/// Rise over run.
fn gradient(normal: DVec3) -> f64 {
    normal.with_y(0.0).length() / normal.y
}

fn heads_away(across: DVec3, touch: &Touch) -> bool {
    across.dot(touch.gap.normal) > 1e-3 * across.length()
}

impl Mover<'_> {
    pub(super) fn is_walkable(&self, touch: &Touch) -> bool {
        touch.gap.normal.y >= self.min_up
    }

    /// The normal of the plane that it walks in, when it stands on `ground`.
    pub(super) fn floor_of(&self, ground: &Touch) -> DVec3 {
        if self.is_walkable(ground) { ground.gap.normal } else { DVec3::Y }
    }

    /// The flattest of the touches. If steep ones hold it between them, it has their joint normal.
    fn support(&self, touches: &[Touch]) -> Option<Touch> {
        let mut best = *touches.iter().max_by(|a, b| a.gap.normal.y.total_cmp(&b.gap.normal.y))?;
        if !self.is_walkable(&best) && touches.len() > 1 {
            let normals: SmallVec<[_; 4]> = touches.iter().map(|it| it.gap.normal).collect();
            let reaction = clip(DVec3::NEG_Y, &normals) + DVec3::Y;
            if reaction.y >= self.min_up * self.min_up {
                best.gap.normal = reaction.normalize();
            }
        }
        (best.gap.normal.y > 0.0).then_some(best)
    }

    fn current_support(&mut self) -> Option<Touch> {
        let touches = self.touching();
        self.support(&touches)
    }

    /// Climbs from a point of a surface to the first ledge, unless that is above `highest`.
    ///
    /// A ball whose centre is `rise` above the point, and that just fits in the cone of the slope
    /// limit, meets whatever rises more steeply. Its nearest point is then further up that face.
    fn ledge_above(&mut self, mut point: DVec3, highest: f64) -> Option<DVec3> {
        let rise = self.radius() / 10.0;
        for _ in 0..32 {
            if point.y > highest + self.slop {
                break;
            }
            let min_up = self.min_up;
            let mut steeper = |rise: f64, reach: f64| {
                self.obstacles.nearest(point + DVec3::Y * rise, rise * reach)
            };
            // The smaller ball tells the top of a face from a point just under it.
            point = match steeper(rise, min_up) {
                Some(higher) => higher,
                None if steeper(rise / 16.0, min_up).is_some() => steeper(rise, 1.0)?,
                None => return Some(point),
            };
        }
        None
    }

    /// The point that it would stand on to get over `touch` from `ground`, if the step is not too
    /// tall. That is measured from where it stands, or from the foot of the step.
    pub(super) fn step_top(&mut self, touch: &Touch, ground: &Touch) -> Option<DVec3> {
        let highest = ground.gap.point.y + self.step_offset;
        let uphill = highest + self.radius() * gradient(self.floor_of(ground));
        let (point, normal) = (touch.gap.point, touch.gap.normal);
        let is_walkable = self.is_walkable(touch);
        let top =
            if is_walkable { point } else { self.ledge_above(point, uphill + self.step_offset)? };
        if top.y <= highest + self.slop {
            return Some(top);
        }
        let foot = self.floor_under(top, normal)?;
        // On narrow stairs it meets the second step first. A skirting board is no tread.
        let tread = foot + normal.with_y(0.0).normalize_or_zero() * self.radius() / 12.0;
        let is_reached = is_walkable
            || top.y <= uphill + self.slop
            || foot.y <= uphill + self.slop
                && self.obstacles.nearest(tread, self.radius() / 200.0).is_some();
        is_reached.then_some(top)
    }

    /// The walkable surface that is within a step under `top`, just outside it.
    fn floor_under(&mut self, top: DVec3, normal: DVec3) -> Option<DVec3> {
        let offset = self.radius() / 100.0;
        let start = top + (normal.with_y(0.0).normalize_or_zero() + DVec3::Y) * offset;
        let depth = self.step_offset + offset * (1.0 + 2.0 / self.min_up);
        let probe = Capsule::sphere(start, offset / 4.0);
        let (_, floor) = self.obstacles.cast(&probe, DVec3::NEG_Y * depth, 0.0)?;
        let most = self.step_offset + offset * (0.1 + 2.0 * gradient(floor.gap.normal)) + self.slop;
        (self.is_walkable(&floor) && top.y - floor.gap.point.y <= most).then_some(floor.gap.point)
    }

    /// Whether it can land on this. An edge must be within a step of its feet, or it would mount
    /// ledges that it cannot jump to; and one that it is leaving does not catch it again.
    fn can_land_on(&mut self, touch: &Touch, across: DVec3) -> bool {
        let (point, highest) = (touch.gap.point, self.capsule().bottom() + self.step_offset);
        self.is_walkable(touch)
            || !heads_away(across, touch) && self.ledge_above(point, highest.min(point.y)).is_some()
    }

    /// What it stands on as a move begins.
    pub(super) fn initial_ground(
        &mut self,
        touches: &[Touch],
        wanted: DVec3,
        was_grounded: bool,
        is_rising: bool,
    ) -> Option<Touch> {
        let holds = |this: &mut Self, touch: &Touch| {
            let point = touch.gap.point;
            this.can_land_on(touch, wanted.with_y(0.0))
                || was_grounded && this.ledge_above(point, point.y + this.step_offset).is_some()
        };
        if let Some(ground) = self.support(touches).filter(|it| holds(self, it)) {
            return Some(ground);
        }
        // The ground may have sunk, and a character without gravity is seldom placed right on it.
        if is_rising || wanted.y < 0.0 && !was_grounded {
            return None;
        }
        let start = self.mark();
        let reach = (self.radius() / 8.0).max(if was_grounded { self.step_offset } else { 0.0 });
        self.advance(DVec3::NEG_Y * reach);
        let ground = self.current_support().filter(|it| holds(self, it));
        if ground.is_none() {
            self.back_to(start);
        }
        ground
    }

    /// Moves down by `vertical`, if that is downwards, and gives what it lands on.
    pub(super) fn fall(&mut self, vertical: DVec3, across: DVec3) -> Option<Touch> {
        let landed = |this: &mut Self| {
            let support = this.current_support()?;
            let holds = if vertical.y > 0.0 {
                this.is_walkable(&support)
            } else {
                this.can_land_on(&support, across)
            };
            holds.then_some(support)
        };
        self.slide(vertical.min(DVec3::ZERO), false, landed).or_else(|| landed(self))
    }

    /// Brings it back onto the ground after a stride from `last`, unless that is more than a step
    /// down. Then it stays where it is.
    pub(super) fn settle(&mut self, last: &Touch, across: DVec3) -> Option<Touch> {
        let start = self.mark();
        // An edge that it is going down from, which holds it only if there is ground beneath.
        let mut stair: Option<(Mark, Touch, f64)> = None;
        let mut last_up = 1.0;
        let mut arrived = |this: &mut Self| {
            let touch = this.current_support()?;
            // Rolling round one edge only ever gets steeper.
            let is_another =
                touch.gap.normal.y > std::mem::replace(&mut last_up, touch.gap.normal.y) + 1e-3;
            if stair.is_some() {
                let point = touch.gap.point;
                let holds = this.is_walkable(&touch)
                    || is_another && this.ledge_above(point, point.y).is_some();
                return holds.then_some(touch);
            }
            let top = this.step_top(&touch, last)?;
            let is_leaving = !this.is_walkable(&touch) && heads_away(across, &touch);
            if !is_leaving || this.floor_under(top, touch.gap.normal).is_some() {
                return Some(touch);
            }
            stair = Some((this.mark(), touch, top.y));
            None
        };
        let slope_drop = across.length() * (1.0 / self.min_up).min(8.0);
        let depth = 2.0 * (self.step_offset + self.radius()) + slope_drop;
        let found = arrived(self).or_else(|| self.slide(DVec3::NEG_Y * depth, false, &mut arrived));

        let is_within_a_step = |this: &Self, from: f64, to: &Touch| {
            let downhill = (across.length() + this.radius()) * gradient(this.floor_of(to));
            from - to.gap.point.y <= this.step_offset + downhill + 4.0 * this.slop
        };
        // Where it goes from one surface to another, the point that it stands on drops more than it.
        let sunk = start.travelled.y - self.travelled.y - 8.0 * self.slop;
        let has_hardly_sunk =
            sunk <= self.step_offset + across.length() * gradient(self.floor_of(last));
        let (mark, ground) = match (found, stair) {
            (Some(beneath), Some((mark, edge, top))) if is_within_a_step(self, top, &beneath) => {
                (mark, Some(edge))
            }
            (Some(ground), None)
                if has_hardly_sunk || is_within_a_step(self, last.gap.point.y, &ground) =>
            {
                (self.mark(), found)
            }
            _ => (start, None),
        };
        self.back_to(mark);
        ground
    }
}
