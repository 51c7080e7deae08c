//! The least that calls scripts of many types in creation order. It knows only movers.

use std::hint::black_box;

use ignifx::Transform;
use ignifx::glam::Vec3;

use super::Engine;
use crate::rules::*;
use crate::workloads::Workload;

trait Script {
    fn update(&mut self, transform: &mut Transform, dt: f32);
}

struct Mover<const KIND: usize>(f32);

impl<const KIND: usize> Script for Mover<KIND> {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        advance::<KIND>(&mut transform.local_position, self.0, dt);
    }
}

#[derive(Default)]
pub struct Boxed {
    scripts: Vec<Box<dyn Script>>,
    transforms: Vec<Transform>,
}

const ONLY_MOVERS: &str = "the boxed loop is entered only for steps of movers";

impl Engine for Boxed {
    type Id = usize;
    type Reference = ();

    fn new(_: &Workload) -> Self {
        Self::default()
    }

    fn spawn(&mut self, Agent { kind, speed, .. }: Agent<()>) -> usize {
        self.scripts.push(by_kind!(kind, K in {
            [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => Box::new(Mover::<K>(speed)),
            _ => unreachable!("{ONLY_MOVERS}"),
        }));
        self.transforms.push(Transform::IDENTITY);
        self.scripts.len() - 1
    }

    fn step(&mut self) {
        let dt = black_box(DT);
        for (script, transform) in self.scripts.iter_mut().zip(&mut self.transforms) {
            script.update(transform, dt);
        }
    }

    fn entity_count(&self) -> usize {
        self.scripts.len()
    }

    fn position(&self, id: usize) -> Vec3 {
        self.transforms[id].local_position
    }

    fn give_health(&mut self, _: usize, _: f32) {
        unreachable!("{ONLY_MOVERS}")
    }

    fn destroy(&mut self, _: usize) {
        unreachable!("{ONLY_MOVERS}")
    }

    fn health(&self, (): ()) -> f32 {
        unreachable!("{ONLY_MOVERS}")
    }

    fn health_of(&self, _: usize) -> f32 {
        unreachable!("{ONLY_MOVERS}")
    }
}
