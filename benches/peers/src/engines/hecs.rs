use std::hint::black_box;
use std::ops::Range;

use hecs::{Component, Entity, World};
use ignifx::Transform;
use ignifx::glam::{Affine3A, Vec3};

use super::Engine;
use crate::rules::*;
use crate::workloads::{Frame, Workload};

struct Health(f32);
struct Mover<const KIND: usize>(f32);
struct Follower<const KIND: usize>(Option<Entity>);
struct Hopper(f32);
struct Bobber(f32);

fn movers<const KIND: usize>(world: &mut World, dt: f32) {
    for (mover, transform) in world.query_mut::<(&Mover<KIND>, &mut Transform)>() {
        advance::<KIND>(&mut transform.local_position, mover.0, dt);
    }
}

fn followers<const KIND: usize>(world: &mut World, dt: f32) {
    let healths = world.view::<&Health>();
    for (follower, transform) in &mut world.query::<(&Follower<KIND>, &mut Transform)>() {
        if let Some(health) = follower.0.and_then(|target| healths.get(target)) {
            advance::<KIND>(&mut transform.local_position, health.0, dt);
        }
    }
}

fn hoppers(world: &mut World, dt: f32) {
    for (hopper, transform) in world.query_mut::<(&mut Hopper, &mut Transform)>() {
        if is_hop_due(&mut hopper.0, dt) {
            transform.local_position.y += 1.0;
        }
    }
}

fn bobbers(world: &mut World, dt: f32) {
    for (bobber, transform) in world.query_mut::<(&mut Bobber, &mut Transform)>() {
        transform.local_position.y = bob(&mut bobber.0, dt);
    }
}

pub struct Hecs {
    world: World,
    kinds: Range<usize>,
    has_poses: bool,
}

impl Hecs {
    #[inline]
    fn spawn_with(&mut self, script: impl Component) -> Entity {
        if self.has_poses {
            self.world.spawn((script, Transform::IDENTITY, Affine3A::IDENTITY))
        } else {
            self.world.spawn((script, Transform::IDENTITY))
        }
    }
}

impl Engine for Hecs {
    type Id = Entity;
    type Reference = Entity;

    fn new(workload: &Workload) -> Self {
        let has_poses = workload.frame == Frame::Poses;
        Self { world: World::new(), kinds: workload.kinds.clone(), has_poses }
    }

    fn spawn(&mut self, Agent { kind, speed, target }: Agent<Entity>) -> Entity {
        by_kind!(kind, K in {
            [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 20] => self.spawn_with(Mover::<K>(speed)),
            [16 17] => self.spawn_with(Follower::<K>(target)),
            _ => match kind {
                HOPPER => self.spawn_with(Hopper(0.0)),
                _ => self.spawn_with(Bobber(0.0)),
            },
        })
    }

    fn give_health(&mut self, id: Entity, health: f32) -> Entity {
        self.world.insert_one(id, Health(health)).unwrap();
        id
    }

    fn destroy(&mut self, id: Entity) {
        self.world.despawn(id).unwrap();
    }

    fn step(&mut self) {
        let (world, dt) = (&mut self.world, black_box(DT));
        for kind in self.kinds.clone() {
            by_kind!(kind, K in {
                [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 20] => movers::<K>(world, dt),
                [16 17] => followers::<K>(world, dt),
                _ => match kind {
                    HOPPER => hoppers(world, dt),
                    _ => bobbers(world, dt),
                },
            });
        }
        for (transform, matrix) in world.query_mut::<(&Transform, &mut Affine3A)>() {
            *matrix = transform.local_matrix();
        }
    }

    fn entity_count(&self) -> usize {
        self.world.len() as usize
    }

    fn position(&self, id: Entity) -> Vec3 {
        match self.world.get::<&Affine3A>(id) {
            Ok(matrix) => matrix.translation.into(),
            Err(_) => self.world.get::<&Transform>(id).unwrap().local_position,
        }
    }

    #[inline]
    fn health(&self, reference: Entity) -> f32 {
        self.health_of(reference)
    }

    #[inline]
    fn health_of(&self, id: Entity) -> f32 {
        self.world.get::<&Health>(id).unwrap().0
    }
}
