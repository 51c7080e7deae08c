//! An app with one entity to move. Frames are eighths of a second, which add up exactly.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx::tween::Sequence;

pub const FRAME: f32 = 0.125;

pub struct Stage {
    pub app: App,
    pub entity: Entity,
    pub log: Log,
}

#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub fn push(&self, entry: impl ToString) {
        self.0.borrow_mut().push(entry.to_string());
    }

    /// A callback that logs `entry`.
    pub fn note(&self, entry: &'static str) -> impl Fn(&mut World) + 'static {
        let log = self.clone();
        move |_| log.push(entry)
    }

    pub fn take(&self) -> Vec<String> {
        self.0.take()
    }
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
        let failures = log.clone();
        let builder = App::builder().maximum_delta_time(100.0).fixed_delta_time(1.0);
        let builder = builder.on_error(move |failure| failures.push(failure));
        let mut app = adjust(builder).build().unwrap();
        let entity = app.world_mut().spawn("Door");
        Self { app, entity, log }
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
