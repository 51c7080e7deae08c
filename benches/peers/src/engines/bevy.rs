use bevy_ecs::prelude::*;
use ignifx::glam::{Affine3A, Vec3};

use super::Engine;
use crate::rules::*;
use crate::workloads::{Frame, Workload};

/// The same three fields as Bevy's own.
#[derive(Component, Default)]
struct Transform(ignifx::Transform);

#[derive(Component, Default)]
struct GlobalTransform(Affine3A);

#[derive(Component)]
struct Health(f32);

#[derive(Component)]
struct Mover<const KIND: usize>(f32);

#[derive(Component)]
struct Follower<const KIND: usize>(Option<Entity>);

#[derive(Component)]
struct Hopper(f32);

#[derive(Component)]
struct Bobber(f32);

#[derive(Resource)]
struct Delta(f32);

fn movers<const KIND: usize>(mut query: Query<(&Mover<KIND>, &mut Transform)>, dt: Res<Delta>) {
    let dt = dt.0;
    for (mover, mut transform) in &mut query {
        advance::<KIND>(&mut transform.0.local_position, mover.0, dt);
    }
}

fn followers<const KIND: usize>(
    mut query: Query<(&Follower<KIND>, &mut Transform)>,
    healths: Query<&Health>,
    dt: Res<Delta>,
) {
    for (follower, mut transform) in &mut query {
        if let Some(health) = follower.0.and_then(|target| healths.get(target).ok()) {
            advance::<KIND>(&mut transform.0.local_position, health.0, dt.0);
        }
    }
}

fn hoppers(mut query: Query<(&mut Hopper, &mut Transform)>, dt: Res<Delta>) {
    for (mut hopper, mut transform) in &mut query {
        if is_hop_due(&mut hopper.0, dt.0) {
            transform.0.local_position.y += 1.0;
        }
    }
}

fn bobbers(mut query: Query<(&mut Bobber, &mut Transform)>, dt: Res<Delta>) {
    for (mut bobber, mut transform) in &mut query {
        transform.0.local_position.y = bob(&mut bobber.0, dt.0);
    }
}

fn poses(mut query: Query<(&Transform, &mut GlobalTransform), Changed<Transform>>) {
    for (transform, mut global) in &mut query {
        global.0 = transform.0.local_matrix();
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Movement;

pub struct Bevy {
    world: World,
    schedule: Schedule,
    has_poses: bool,
}

impl Bevy {
    #[inline]
    fn spawn_with(&mut self, script: impl Bundle) -> Entity {
        if self.has_poses {
            self.world.spawn((script, Transform::default(), GlobalTransform::default())).id()
        } else {
            self.world.spawn((script, Transform::default())).id()
        }
    }
}

impl Engine for Bevy {
    type Id = Entity;
    type Reference = Entity;

    fn new(workload: &Workload) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.insert_resource(Delta(DT));
        for kind in workload.kinds.clone() {
            by_kind!(kind, K in {
                [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 20] => {
                    schedule.add_systems(movers::<K>.in_set(Movement))
                },
                [16 17] => schedule.add_systems(followers::<K>),
                _ => match kind {
                    HOPPER => schedule.add_systems(hoppers),
                    _ => schedule.add_systems(bobbers),
                },
            });
        }
        let has_poses = workload.frame == Frame::Poses;
        if has_poses {
            schedule.add_systems(poses.after(Movement));
        }
        Self { world, schedule, has_poses }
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
        self.world.entity_mut(id).insert(Health(health)).id()
    }

    fn destroy(&mut self, id: Entity) {
        self.world.despawn(id);
    }

    fn step(&mut self) {
        self.schedule.run(&mut self.world);
        self.world.clear_trackers();
    }

    fn entity_count(&self) -> usize {
        let query = self.world.try_query::<&Transform>();
        query.map_or(0, |mut query| query.iter(&self.world).count())
    }

    fn position(&self, id: Entity) -> Vec3 {
        match self.world.get::<GlobalTransform>(id) {
            Some(global) => global.0.translation.into(),
            None => self.world.get::<Transform>(id).unwrap().0.local_position,
        }
    }

    #[inline]
    fn health(&self, reference: Entity) -> f32 {
        self.health_of(reference)
    }

    #[inline]
    fn health_of(&self, id: Entity) -> f32 {
        self.world.get::<Health>(id).unwrap().0
    }
}
