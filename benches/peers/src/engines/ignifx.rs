use ignifx::glam::Affine3A;
use ignifx::prelude::*;
use ignifx::{LocalSchedule, Watcher};

use super::Engine;
use crate::rules::*;
use crate::workloads::{Frame, Workload};

#[component]
pub struct Health {
    points: f32,
}

#[script]
struct LocalMover<const KIND: usize> {
    speed: f32,
}

#[script]
impl<const KIND: usize> LocalMover<KIND> {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        advance::<KIND>(&mut transform.local_position, self.speed, dt);
    }
}

#[script]
struct Mover<const KIND: usize> {
    speed: f32,
}

#[script]
impl<const KIND: usize> Mover<KIND> {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        advance::<KIND>(&mut cx.transform_mut().local_position, self.speed, dt);
    }
}

#[script]
struct Follower<const KIND: usize> {
    target: ComponentRef<Health>,
}

#[script]
impl<const KIND: usize> Follower<KIND> {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        if let Some(&Health { points }) = self.target.get(cx) {
            advance::<KIND>(&mut cx.transform_mut().local_position, points, dt);
        }
    }
}

#[script]
struct Hopper;

#[script]
impl Hopper {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::hop());
    }

    coroutine!(
        fn hop(&mut self, cx: &mut Ctx) {
            loop {
                yield wait_seconds(HOP_SECONDS);
                cx.transform_mut().local_position.y += 1.0;
            }
        }
    );
}

#[script]
struct Bobber;

#[script]
impl Bobber {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        cx.tween(tween!(Transform.local_position.y => 1.0, BOB_SECONDS).forever().yoyo()).map(drop)
    }
}

#[script]
struct Veteran {
    speed: f32,
    stage: u32,
}

#[script]
impl Veteran {
    fn awake(&mut self) {
        self.stage += 1;
    }

    fn on_enable(&mut self) {
        self.stage += 1;
    }

    fn start(&mut self) {
        self.stage += 1;
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        advance::<VETERAN>(&mut cx.transform_mut().local_position, self.speed, dt);
    }

    fn on_disable(&mut self) {
        self.stage += 1;
    }

    fn on_destroy(&mut self) {
        assert_eq!(self.stage, 4);
    }
}

#[script]
struct Thinker {
    speed: f32,
}

#[script]
impl Thinker {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        think(&mut transform.local_position, self.speed, dt);
    }
}

pub struct Ignifx<const ALL_CORES: bool> {
    app: App,
    /// World matrices are mirrored as the renderer does it.
    watcher: Option<Watcher>,
    matrices: Vec<Affine3A>,
}

impl<const ALL_CORES: bool> Engine for Ignifx<ALL_CORES> {
    type Id = Entity;
    type Reference = ComponentRef<Health>;

    fn new(workload: &Workload) -> Self {
        let schedule = if ALL_CORES { LocalSchedule::Auto } else { LocalSchedule::ByType };
        let mut builder = App::builder().strict().local_schedule(schedule);
        if workload.is_grouped_by_type {
            builder = builder.group_scripts_by_type();
        }
        let mut app = builder.build().unwrap();
        let watcher =
            (workload.frame == Frame::Poses).then(|| app.world_mut().new_watcher().unwrap());
        Self { app, watcher, matrices: Vec::new() }
    }

    fn spawn(&mut self, Agent { kind, speed, target }: Agent<Self::Reference>) -> Entity {
        let world = self.app.world_mut();
        let (entity, target) = (world.spawn("Agent"), target.unwrap_or_default());
        let added = by_kind!(kind, K in {
            [0 1 2 3 4 5 6 7] => world.add(entity, LocalMover::<K> { speed }).map(drop),
            [8 9 10 11 12 13 14 15] => world.add(entity, Mover::<K> { speed }).map(drop),
            [16 17] => world.add(entity, Follower::<K> { target }).map(drop),
            _ => match kind {
                HOPPER => world.add(entity, Hopper).map(drop),
                BOBBER => world.add(entity, Bobber).map(drop),
                VETERAN => world.add(entity, Veteran { speed, stage: 0 }).map(drop),
                _ => world.add(entity, Thinker { speed }).map(drop),
            },
        });
        added.unwrap();
        if let Some(watcher) = self.watcher {
            world.watch_pose(watcher, entity, true);
            self.matrices.resize(self.matrices.len().max(entity.index() + 1), Affine3A::IDENTITY);
        }
        entity
    }

    fn give_health(&mut self, id: Entity, points: f32) -> Self::Reference {
        self.app.world_mut().add(id, Health { points }).unwrap()
    }

    fn destroy(&mut self, id: Entity) {
        self.app.world_mut().destroy(id);
    }

    fn finish_destroying(&mut self) {
        self.step();
    }

    fn step(&mut self) {
        self.app.step(DT).unwrap();
        if let Some(watcher) = self.watcher {
            let matrices = &mut self.matrices[..];
            self.app
                .world_mut()
                .take_moved(watcher, |it, pose| matrices[it.index()] = pose.matrix());
        }
    }

    fn entity_count(&self) -> usize {
        self.app.world().entity_count()
    }

    fn position(&self, id: Entity) -> Vec3 {
        match self.watcher {
            Some(_) => self.matrices[id.index()].translation.into(),
            None => self.app.world().transform(id).unwrap().local_position,
        }
    }

    #[inline]
    fn health(&self, reference: Self::Reference) -> f32 {
        reference.get(self.app.world()).unwrap().points
    }

    #[inline]
    fn health_of(&self, id: Entity) -> f32 {
        self.app.world().get::<Health>(id).unwrap().points
    }
}
