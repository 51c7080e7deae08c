//! An app with one script to run coroutines on.

use std::ops::{Deref, DerefMut};

use ignifx::coroutine::Startable;
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, run};

type Cue = Box<dyn FnOnce(&mut Actor, &mut Ctx)>;

#[script]
#[derive(Debug)]
pub struct Counter {
    pub count: u32,
}

#[script]
impl Counter {}

#[script]
pub struct Actor {
    pub log: Log,
    pub hp: i32,
    pub hit: Signal<i32>,
    /// Runs in the next `update`.
    pub cue: Option<Cue>,
}

#[script]
impl Actor {
    fn update(&mut self, cx: &mut Ctx) {
        if let Some(cue) = self.cue.take() {
            cue(self, cx);
        }
    }

    /// Logs `what@frame`.
    pub fn say(&self, cx: &Ctx, what: impl std::fmt::Display) {
        self.log.push(format!("{what}@{}", cx.time().frame_count()));
    }

    coroutine!(
        /// Speaks at once and then in every frame.
        pub fn chatter(&mut self, cx: &mut Ctx, name: &'static str) {
            let _farewell = Farewell(self.log.clone(), name);
            loop {
                self.say(cx, name);
                yield;
            }
        }
    );

    coroutine!(
        /// Speaks after `frames` frames, and gives that number back.
        pub fn count(&mut self, cx: &mut Ctx, frames: u32) -> u32 {
            for _ in 0..frames {
                yield;
            }
            self.say(cx, format!("counted {frames}"));
            frames
        }
    );

    coroutine!(
        /// Speaks once `wait` is over.
        pub fn after(&mut self, cx: &mut Ctx, wait: ignifx::coroutine::WaitSeconds) {
            yield wait;
            self.say(cx, "woke");
        }
    );
}

/// Logs its drop.
pub struct Farewell(pub Log, pub &'static str);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.push(format!("{} dropped", self.1));
    }
}

pub struct Stage {
    pub app: App,
    pub log: Log,
    pub entity: Entity,
    pub actor: ComponentRef<Actor>,
}

impl Stage {
    /// Failures go to the log too.
    pub fn new() -> Self {
        Self::with(|builder, _| builder)
    }

    pub fn with(configure: impl FnOnce(AppBuilder, &Log) -> AppBuilder) -> Self {
        let log = Log::default();
        let mut app = configure(log.failures(), &log).build().unwrap();
        let entity = app.world_mut().spawn("Hero");
        let actor = Actor { log: log.clone(), hp: 100, ..Actor::default() };
        let actor = app.world_mut().add(entity, actor).unwrap();
        Self { app, log, entity, actor }
    }

    pub fn start(&mut self, coroutine: impl Startable<Actor>) -> CoroutineHandle {
        self.app.coroutines().start_on(self.actor, coroutine).unwrap()
    }

    pub fn script(&mut self) -> &mut Actor {
        self.app.world_mut().get_mut(self.entity).unwrap()
    }

    pub fn cue(&mut self, cue: impl FnOnce(&mut Actor, &mut Ctx) + 'static) {
        self.script().cue = Some(Box::new(cue));
    }

    pub fn set_enabled(&mut self, enabled: bool) {
        self.app.world_mut().set_enabled(self.actor, enabled).unwrap();
    }

    /// Steps by [`DT`], and gives what has been logged since the last call.
    pub fn run(&mut self, frames: u32) -> Vec<String> {
        run(&mut self.app, frames);
        self.log.take()
    }

    pub fn step(&mut self, steps: f32) -> Vec<String> {
        self.app.step(steps * DT).unwrap();
        self.log.take()
    }
}

impl Deref for Stage {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

pub const NOTHING: [&str; 0] = [];
