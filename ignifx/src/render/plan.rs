//! Culling and sorting: which instances each pass draws, and in which calls.

use std::ops::Range;

use glam::{Mat4, Vec3A, Vec4, Vec4Swizzles};

use super::batch::Part;
use super::lighting::{CASCADES, Cascade};
use super::mirror::{Batch, Mirror};
use crate::render::AlphaMode;
use crate::render::components::View;

/// The six planes around a view, laid out to be tested four at a time.
pub(super) struct Frustum([Mat4; 2]);

impl Frustum {
    pub fn of(view: &View) -> Self {
        let plane = |local: Vec3A, offset: f32| {
            let normal = view.rotation * local;
            normal.extend(offset - normal.dot(view.position.into())) / normal.length()
        };
        let (start, slope) = (view.extent_at(0.0), view.extent_at(1.0) - view.extent_at(0.0));
        let [left, right] = [1.0, -1.0].map(|x| plane(Vec3A::new(x, 0.0, slope.x), start.x));
        let [bottom, top] = [1.0, -1.0].map(|y| plane(Vec3A::new(0.0, y, slope.y), start.y));
        let (near, far) = (plane(Vec3A::Z, -view.near), plane(Vec3A::NEG_Z, view.far));
        let sides = Mat4::from_cols(left, right, bottom, top);
        Self([sides, Mat4::from_cols(near, far, near, far)].map(|planes| planes.transpose()))
    }

    /// The `w` of `center` is ignored. A sphere that is not finite touches nothing.
    #[inline]
    pub fn touches(&self, center: Vec4, radius: f32) -> bool {
        let [sides, ends] = self.0.each_ref().map(|planes| *planes * center.with_w(1.0));
        let least = Vec4::splat(-radius);
        (sides.cmpge(least) & ends.cmpge(least)).all()
    }
}

/// One draw call.
pub(super) struct Draw {
    pub part: Part,
    pub blends: bool,
    pub mirrored: bool,
    /// Within [`Plan::slots`].
    pub instances: Range<u32>,
}

#[derive(Default)]
pub(super) struct Pass {
    pub matrix: Mat4,
    pub draws: Vec<Draw>,
}

#[derive(Default)]
pub(super) struct Plan {
    /// The instances of every draw, end to end.
    pub slots: Vec<u32>,
    /// Whether `slots` has been rewritten since it was last uploaded.
    pub is_new: bool,
    pub camera: Pass,
    pub shadows: [Pass; CASCADES],
    pub visible: u32,
    built_for: (Option<View>, Option<[Cascade; CASCADES]>),
    /// Kept for their capacity: the plain and the mirrored instances of one batch.
    in_view: [Vec<u32>; 2],
    casters: [Vec<u32>; CASCADES],
}

/// One part of one instance that blends, and so has to be drawn in order of distance.
struct Blended<'a> {
    order: i32,
    depth: f32,
    part: &'a Part,
    slot: u32,
}

impl Plan {
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.shadows.iter().chain([&self.camera])
    }

    pub fn draw_calls(&self) -> u32 {
        self.passes().map(|pass| pass.draws.len() as u32).sum()
    }

    pub fn view(&self) -> Option<View> {
        self.built_for.0
    }

    pub fn update(
        &mut self,
        mirror: &Mirror,
        mirror_changed: bool,
        view: Option<View>,
        cascades: Option<[Cascade; CASCADES]>,
    ) {
        if !mirror_changed && self.built_for == (view, cascades) {
            return;
        }
        (self.built_for, self.is_new, self.visible) = ((view, cascades), true, 0);
        self.slots.clear();
        self.shadows.iter_mut().chain([&mut self.camera]).for_each(|pass| pass.draws.clear());

        let mut batches: Vec<_> =
            mirror.batches().filter(|it| !it.resolved.parts.is_empty()).collect();
        // Floors and skies go last, where most of their pixels are hidden and need no shading. In a
        // flat game things often share a depth, and then the order would show.
        let is_3d = view.is_some_and(|view| view.perspective);
        batches.sort_by_key(|batch| {
            let radius = mirror.places.spheres[batch.slots[0] as usize].w.abs();
            (batch.key.style.order, if is_3d { radius as u32 / 4 } else { 0 })
        });
        if let Some(view) = view {
            self.plan_camera(&batches, &mirror.places.spheres, &view);
        }
        if let Some(cascades) = cascades {
            self.plan_shadows(&batches, &mirror.places.spheres, &cascades);
        }
    }

    fn plan_camera(&mut self, batches: &[&Batch], spheres: &[Vec4], view: &View) {
        let camera = view.matrices();
        self.camera.matrix = camera.projection * camera.view;
        let (frustum, forward, mut blended) = (Frustum::of(view), view.forward(), Vec::new());
        for batch in batches {
            self.in_view.iter_mut().for_each(Vec::clear);
            for &slot in &batch.slots {
                let sphere = spheres[slot as usize];
                if frustum.touches(sphere, sphere.w.abs()) {
                    self.in_view[usize::from(sphere.w < 0.0)].push(slot);
                }
            }
            for (in_view, mirrored) in self.in_view.iter().zip([false, true]) {
                self.visible += in_view.len() as u32;
                self.camera.add_opaque(&mut self.slots, batch, in_view, mirrored);
                for part in batch.resolved.parts.iter().filter(|part| blends(batch, part)) {
                    blended.extend(in_view.iter().map(|&slot| {
                        let depth = spheres[slot as usize].xyz().dot(forward);
                        Blended { order: batch.key.style.order, depth, part, slot }
                    }));
                }
            }
        }

        blended.sort_by(|a, b| a.order.cmp(&b.order).then(b.depth.total_cmp(&a.depth)));
        let mirrored = |instance: &Blended| spheres[instance.slot as usize].w < 0.0;
        let alike =
            |a: &Blended, b: &Blended| std::ptr::eq(a.part, b.part) && mirrored(a) == mirrored(b);
        for run in blended.chunk_by(alike) {
            let instances = append(&mut self.slots, run.iter().map(|instance| instance.slot));
            let (part, mirrored) = (run[0].part.clone(), mirrored(&run[0]));
            self.camera.draws.push(Draw { part, blends: true, mirrored, instances });
        }
    }

    fn plan_shadows(&mut self, batches: &[&Batch], spheres: &[Vec4], all: &[Cascade; CASCADES]) {
        let mut nearest = [f32::MAX; CASCADES];
        for batch in batches.iter().filter(|batch| batch.key.style.casts_shadows) {
            self.casters.iter_mut().for_each(Vec::clear);
            for &slot in &batch.slots {
                let sphere = spheres[slot as usize];
                let (center, radius) = (all[0].to_light * Vec3A::from_vec4(sphere), sphere.w.abs());
                for (index, cascade) in all.iter().enumerate() {
                    if cascade.is_shaded_by(center, radius) && (center.z - radius).is_finite() {
                        self.casters[index].push(slot);
                        nearest[index] = nearest[index].min(center.z - radius);
                    }
                }
            }
            // Both sides of a triangle cast, so mirroring makes no difference.
            for (pass, casters) in self.shadows.iter_mut().zip(&self.casters) {
                pass.add_opaque(&mut self.slots, batch, casters, false);
            }
        }
        for ((pass, cascade), nearest) in self.shadows.iter_mut().zip(all).zip(nearest) {
            pass.matrix = cascade.matrix(nearest);
        }
    }
}

impl Pass {
    /// Draws those parts of the `chosen` instances that do not blend.
    fn add_opaque(&mut self, slots: &mut Vec<u32>, batch: &Batch, chosen: &[u32], mirrored: bool) {
        let mut instances = None;
        for part in &batch.resolved.parts {
            if !chosen.is_empty() && !blends(batch, part) {
                let instances =
                    instances.get_or_insert_with(|| append(slots, chosen.iter().copied())).clone();
                self.draws.push(Draw { part: part.clone(), blends: false, mirrored, instances });
            }
        }
    }
}

fn blends(batch: &Batch, part: &Part) -> bool {
    batch.key.style.faded || part.surface.material.alpha_mode == AlphaMode::Blend
}

fn append(slots: &mut Vec<u32>, more: impl Iterator<Item = u32>) -> Range<u32> {
    let start = slots.len() as u32;
    slots.extend(more);
    start..slots.len() as u32
}
