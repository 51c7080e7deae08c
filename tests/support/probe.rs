//! A script that logs its callbacks and runs whatever a test hangs on them.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::prelude::*;

/// One fixed step.
pub const DT: f32 = 1.0 / 60.0;

/// A list of lines that tests and game code share.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    /// Adds a line.
    pub fn push(&self, line: impl ToString) {
        self.0.borrow_mut().push(line.to_string());
    }

    /// The lines since the last call.
    pub fn take(&self) -> Vec<String> {
        self.0.take()
    }

    /// The lines since the last call that end in one of `endings`.
    pub fn take_only(&self, endings: &[&str]) -> Vec<String> {
        let wanted = |line: &String| endings.iter().any(|ending| line.ends_with(ending));
        self.take().into_iter().filter(wanted).collect()
    }

    /// A probe that logs `name.callback` here.
    pub fn probe(&self, name: &str) -> Probe {
        Probe { name: name.into(), log: self.clone(), hooks: Vec::new() }
    }

    /// Spawns an entity that has a probe, both called `name`.
    pub fn spawn(&self, world: &mut World, name: &str) -> (Entity, ComponentRef<Probe>) {
        self.probe(name).spawn(world)
    }

    /// An app builder that logs each failure here.
    pub fn failures(&self) -> AppBuilder {
        let log = self.clone();
        App::builder().on_error(move |failure| log.push(failure))
    }
}

type Hook = Rc<dyn Fn(&mut Ctx)>;

/// Logs each lifecycle callback, then runs the hooks for it.
#[script]
pub struct Probe {
    /// What it goes by in the log.
    pub name: String,
    log: Log,
    hooks: Vec<(&'static str, Hook)>,
}

impl Probe {
    /// Runs `hook` in every call of `callback`, or of any callback for `"*"`.
    #[must_use]
    pub fn on(mut self, callback: &'static str, hook: impl Fn(&mut Ctx) + 'static) -> Self {
        self.hooks.push((callback, Rc::new(hook)));
        self
    }

    /// Runs `hook` in the first call of `callback`.
    #[must_use]
    pub fn once(self, callback: &'static str, hook: impl FnOnce(&mut Ctx) + 'static) -> Self {
        let hook = RefCell::new(Some(hook));
        self.on(callback, move |cx| hook.take().into_iter().for_each(|hook| hook(cx)))
    }

    /// Puts the probe on a new entity of its name.
    pub fn spawn(self, world: &mut World) -> (Entity, ComponentRef<Probe>) {
        let entity = world.spawn(&self.name);
        (entity, world.add(entity, self).expect("a new entity takes a probe"))
    }

    /// Logs `name.what`, and runs the hooks for it.
    pub fn note(&self, cx: &mut Ctx, what: &str) {
        self.log.push(format!("{}.{what}", self.name));
        let due = self.hooks.iter().filter(|(callback, _)| [what, "*"].contains(callback));
        due.for_each(|(_, hook)| hook(cx));
    }
}

/// Writes the impl block of a script whose listed callbacks all call `self.note(cx, "name")`.
#[macro_export]
macro_rules! noting {
    (#[$role:ident] $script:ident: $($callback:ident)*) => {
        #[::ignifx::$role]
        impl $script {
            $(fn $callback(&mut self, cx: &mut ::ignifx::Ctx) {
                self.note(cx, stringify!($callback));
            })*
        }
    };
}

noting!(#[script] Probe: on_attach awake on_enable start fixed_update update late_update
    on_disable on_destroy on_detach);

/// Steps an app `frames` times by [`DT`].
pub fn run(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.step(DT).expect("the step succeeds"));
}

/// The number of the code that `result` failed with.
#[track_caller]
pub fn code<T>(result: Result<T>) -> u16 {
    result.map(drop).expect_err("it should have failed").code().number()
}
