//! An app with one entity to move. Frames are eighths of a second, which add up exactly.

use ignifx::prelude::*;
use ignifx::tween::Sequence;
use ignifx_tests::Log;

pub const FRAME: f32 = 0.125;

pub struct Stage {
    pub app: App,
    pub entity: Entity,
    pub log: Log,
}

pub fn slide(to: f32, seconds: f32) -> Tween<f32> {
    tween!(Transform.local_position.x => to, seconds)
}

impl Stage {
    pub fn new() -> Self {
        Self::with(|builder| builder)
    }

    /// Failures go to the log.
    pub fn with(adjust: impl FnOnce(AppBuilder) -> AppBuilder) -> Self {
        let log = Log::default();
        let builder = log.failures().maximum_delta_time(100.0).fixed_delta_time(1.0);
        let mut app = adjust(builder).build().unwrap();
        let entity = app.world_mut().spawn("Door");
        Self { app, entity, log }
    }

    /// A callback that logs `entry`.
    pub fn note(&self, entry: &'static str) -> impl Fn(&mut World) + use<> {
        let log = self.log.clone();
        move |_| log.push(entry)
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn start(&mut self, tween: impl Into<Sequence>) -> TweenHandle {
        self.app.world_mut().tween(tween.into().on(self.entity)).unwrap()
    }

    pub fn transform(&mut self) -> &mut Transform {
        self.app.world_mut().transform_mut(self.entity).unwrap()
    }

    pub fn x(&mut self) -> f32 {
        self.transform().local_position.x
    }

    pub fn step(&mut self, dt: f32) {
        self.app.step(dt).unwrap();
    }

    /// The entity's X after each of `frames`.
    pub fn track(&mut self, frames: usize) -> Vec<f32> {
        let frame = |_| {
            self.step(FRAME);
            self.x()
        };
        (0..frames).map(frame).collect()
    }
}
