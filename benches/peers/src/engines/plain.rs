//! No engine: a few `Vec`s for each kind. It is the floor, and the state that the others must reach.

use std::hint::black_box;

use ignifx::Transform;
use ignifx::glam::{Affine3A, Vec3};

use super::Engine;
use crate::rules::*;
use crate::workloads::{Frame, Workload};

#[derive(Default)]
struct Group {
    /// A speed or a timer.
    values: Vec<f32>,
    transforms: Vec<Transform>,
    targets: Vec<Option<u32>>,
    healths: Vec<u32>,
    matrices: Vec<Affine3A>,
    /// The loops need not skip these, since a spawn takes each before the next step.
    free: Vec<u32>,
}

impl Group {
    #[inline]
    fn each(&mut self, mut update: impl FnMut(&mut f32, &mut Vec3)) {
        for (value, transform) in self.values.iter_mut().zip(&mut self.transforms) {
            update(value, &mut transform.local_position);
        }
    }

    fn follow<const KIND: usize>(&mut self, healths: &[f32], dt: f32) {
        for (target, transform) in self.targets.iter().zip(&mut self.transforms) {
            if let Some(target) = *target {
                advance::<KIND>(&mut transform.local_position, healths[target as usize], dt);
            }
        }
    }
}

pub struct Plain {
    groups: [Group; THINKER + 1],
    healths: Vec<f32>,
    has_poses: bool,
}

impl Engine for Plain {
    /// The kind, and the place in its group.
    type Id = (u32, u32);
    type Reference = u32;

    fn new(workload: &Workload) -> Self {
        let has_poses = workload.frame == Frame::Poses;
        Self { groups: Default::default(), healths: Vec::new(), has_poses }
    }

    fn spawn(&mut self, Agent { kind, speed, target }: Agent<u32>) -> Self::Id {
        let group = &mut self.groups[kind];
        let place = group.free.pop().map_or(group.values.len(), |place| place as usize);
        if place == group.values.len() {
            group.values.push(0.0);
            group.transforms.push(Transform::IDENTITY);
            group.targets.push(None);
            group.healths.push(u32::MAX);
        }
        group.values[place] = if matches!(kind, HOPPER | BOBBER) { 0.0 } else { speed };
        group.transforms[place] = Transform::IDENTITY;
        group.targets[place] = target;
        (kind as u32, place as u32)
    }

    fn give_health(&mut self, (kind, place): Self::Id, health: f32) -> u32 {
        let reference = self.healths.len() as u32;
        self.healths.push(health);
        self.groups[kind as usize].healths[place as usize] = reference;
        reference
    }

    fn destroy(&mut self, (kind, place): Self::Id) {
        self.groups[kind as usize].free.push(place);
    }

    fn step(&mut self) {
        let dt = black_box(DT);
        for (kind, group) in self.groups.iter_mut().enumerate() {
            by_kind!(kind, K in {
                [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 20] => {
                    group.each(|speed, position| advance::<K>(position, *speed, dt))
                },
                [16 17] => group.follow::<K>(&self.healths, dt),
                _ => match kind {
                    HOPPER => group.each(|waited, at| at.y += f32::from(is_hop_due(waited, dt))),
                    BOBBER => group.each(|phase, position| position.y = bob(phase, dt)),
                    _ => group.each(|speed, position| think(position, *speed, dt)),
                },
            });
            if self.has_poses {
                group.matrices.clear();
                group.matrices.extend(group.transforms.iter().map(Transform::local_matrix));
            }
        }
    }

    fn entity_count(&self) -> usize {
        self.groups.iter().map(|group| group.values.len() - group.free.len()).sum()
    }

    fn position(&self, (kind, place): Self::Id) -> Vec3 {
        let group = &self.groups[kind as usize];
        match group.matrices.get(place as usize) {
            Some(matrix) => matrix.translation.into(),
            None => group.transforms[place as usize].local_position,
        }
    }

    #[inline]
    fn health(&self, reference: u32) -> f32 {
        self.healths[reference as usize]
    }

    #[inline]
    fn health_of(&self, (kind, place): Self::Id) -> f32 {
        self.health(self.groups[kind as usize].healths[place as usize])
    }
}
