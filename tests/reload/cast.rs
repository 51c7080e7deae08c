//! A script in several versions, and a game to swap them in.

use std::cell::RefCell;

use ignifx::prelude::*;
use ignifx::reload::Report;
use ignifx::{ComponentId, ComponentType};
use ignifx_tests::run;

thread_local!(static NOTES: RefCell<Vec<String>> = RefCell::default());

pub fn note(line: impl ToString) {
    NOTES.with_borrow_mut(|notes| notes.push(line.to_string()));
}

pub fn take_notes() -> Vec<String> {
    NOTES.take()
}

pub struct Bell;

pub trait Moves {
    fn travelled(&self) -> f32;
}

/// Declares a version of `test/Mover`, which notes its lifecycle under its own name.
macro_rules! mover {
    ($name:ident($($options:tt)*) { $($fields:tt)* } $($items:tt)*) => {
        #[script(type_id = "test/Mover", implements($crate::cast::Moves), $($options)*)]
        pub struct $name {
            $($fields)*
            pub travelled: f32,
        }

        impl $crate::cast::Moves for $name {
            fn travelled(&self) -> f32 {
                self.travelled
            }
        }

        #[script]
        impl $name {
            fn on_attach(&self) { note(concat!(stringify!($name), ".on_attach")) }
            fn awake(&self) { note(concat!(stringify!($name), ".awake")) }
            fn on_enable(&self) { note(concat!(stringify!($name), ".on_enable")) }
            fn start(&self) { note(concat!(stringify!($name), ".start")) }
            fn on_disable(&self) { note(concat!(stringify!($name), ".on_disable")) }
            fn on_destroy(&self) { note(concat!(stringify!($name), ".on_destroy")) }
            fn on_detach(&self) { note(concat!(stringify!($name), ".on_detach")) }
            $($items)*
        }
    };
}
pub(crate) use mover;

mover! {
    Mover() {
        #[field(default = 1.0)]
        pub speed: f32,
        #[field]
        pub target: EntityRef,
        #[field(transient)]
        pub scratch: u32,
    }

    fn update(&mut self) {
        self.travelled += self.speed;
    }

    pub fn on_bell(&mut self, _: &mut Ctx, _: &Bell) {
        note("old bell");
    }

    coroutine!(
        pub fn count(&mut self, from: u32) {
            let mut turns = from;
            loop {
                yield;
                turns += 1;
                note(format!("old turn {turns}"));
            }
        }
    );
}

pub struct Game {
    pub app: App,
    pub hero: Entity,
    pub mover: ComponentId,
}

impl Game {
    /// Its mover has a speed of 3, and has run two frames.
    pub fn new() -> Self {
        let mut app = App::builder().on_error(|failure| note(failure)).build().unwrap();
        let hero = app.world_mut().spawn("Hero");
        let mover = Mover { speed: 3.0, target: hero.into(), scratch: 9, travelled: 0.0 };
        let mover = app.world_mut().add(hero, mover).unwrap().id();
        run(&mut app, 2);
        take_notes();
        Self { app, hero, mover }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn as_mover(&mut self, act: impl FnOnce(&mut Mover, &mut Ctx)) {
        let hero = self.hero;
        self.world().call(hero, act).unwrap();
    }

    pub fn swap_in<T: Component>(&mut self) -> Report {
        self.world().replace_types([ComponentType::of::<T>()]).unwrap()
    }

    pub fn get<T: ?Sized + 'static>(&self) -> &T {
        self.app.world().get(self.hero).unwrap()
    }

    /// Runs a frame, and gives all that has been noted.
    pub fn step(&mut self) -> Vec<String> {
        run(&mut self.app, 1);
        take_notes()
    }
}

pub fn codes(errors: &[ignifx::Error]) -> Vec<u16> {
    errors.iter().map(|error| error.code().number()).collect()
}
