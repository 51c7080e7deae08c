//! Describing an app before it exists.

use std::any::{Any, TypeId};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::system::Systems;
use super::{App, Stage, States, System};
use crate::assets::AssetOptions;
use crate::platform::clock::Instant;
use crate::replay::{Recording, Replayed};
use crate::scene::{SceneSource, SceneState};
use crate::snapshot::History;
use crate::{Clock, Component, ComponentType, Failure, Outcome, Resource, Result, World};

/// A bundle of systems, resources and types that plugs into an app.
///
/// Any `FnOnce(AppBuilder) -> AppBuilder` is one.
///
/// ```
/// use ignifx::prelude::*;
///
/// fn weather(app: AppBuilder) -> AppBuilder {
///     app.setup(|world| _ = world.spawn("Cloud"))
/// }
///
/// let app = App::builder().extension(weather).extension(weather).build()?;
/// assert_eq!(app.world().entity_count(), 1);
/// # Ok::<(), ignifx::Error>(())
/// ```
pub trait Extension: 'static {
    /// Whether adding this type a second time is passed over, so that extensions can add those
    /// they depend on. It holds for functions, and not for closures that capture something.
    const ONCE: bool = true;

    /// Adds the extension's parts.
    fn build(self, app: AppBuilder) -> AppBuilder;
}

impl<F: FnOnce(AppBuilder) -> AppBuilder + 'static> Extension for F {
    const ONCE: bool = size_of::<F>() == 0;

    fn build(self, app: AppBuilder) -> AppBuilder {
        self(app)
    }
}

type Step = Box<dyn FnOnce(&mut World) -> Result>;

/// The description of an [`App`]. Mistakes in it are returned by [`build`](Self::build).
///
/// ```
/// use ignifx::prelude::*;
///
/// fn populate(world: &mut World) {
///     world.spawn("Hero");
/// }
///
/// let mut app = App::builder().seed(7).time_scale(0.5).setup(populate).strict().build()?;
/// app.step(0.1)?;
/// assert_eq!((app.world().entity_count(), app.time().delta_time()), (1, 0.05));
/// # Ok::<(), ignifx::Error>(())
/// ```
#[must_use = "nothing happens until `build` or `run` is called"]
pub struct AppBuilder {
    pub(in crate::kernel) seed: Option<u64>,
    clock: Rc<dyn Clock>,
    systems: Systems,
    extensions: Vec<TypeId>,
    pub(in crate::kernel) runner: Option<super::runner::Runner>,
    pub(in crate::kernel) asset_options: AssetOptions,
    /// Run before the systems are told that the world exists.
    settings: Vec<Step>,
    /// Run after that.
    setups: Vec<Step>,
    /// Which of them loads the first scene.
    start_scene: Option<usize>,
    /// Whether the application and its systems are made, and the first state pushed.
    starts_game: bool,
    pub(in crate::kernel) replay: Option<Recording>,
    pub(in crate::kernel) demo: Option<String>,
    /// See [`builder_data`](crate::host::builder_data).
    pub(in crate::kernel) data: FxHashMap<TypeId, Box<dyn Any>>,
}

opaque_debug!(AppBuilder);

/// What [`App::builder`] starts from, before it adds the subsystems.
pub fn empty_builder() -> AppBuilder {
    AppBuilder {
        seed: None,
        clock: Rc::new(Instant::now()),
        systems: Systems::default(),
        extensions: Vec::new(),
        runner: None,
        asset_options: Default::default(),
        settings: Vec::new(),
        setups: Vec::new(),
        start_scene: None,
        starts_game: true,
        replay: None,
        demo: None,
        data: FxHashMap::default(),
    }
    .system(crate::Phase::PreUpdate.order(-900).in_edit_mode(), crate::assets::deliver_assets)
}

impl AppBuilder {
    /// Changes the world as soon as it exists, before any system or [`setup`](Self::setup) sees it.
    /// It is for settings: tools such as `check` run these, and no setups. If it fails, so does the
    /// build.
    pub fn configure<R: Outcome>(mut self, apply: impl FnOnce(&mut World) -> R + 'static) -> Self {
        self.settings.push(Box::new(|world| apply(world).into_result()));
        self
    }

    /// The seed of the random generator and of generated uids. By default a game that is run for a
    /// player gets a new one at each launch, and one that is headless or stepped by hand has 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Where assets are and how they are loaded.
    pub fn assets(self, asset_options: AssetOptions) -> Self {
        Self { asset_options, ..self }
    }

    /// The source of real time; the system's by default.
    pub fn clock(self, clock: impl Clock) -> Self {
        Self { clock: Rc::new(clock), ..self }
    }

    /// The length of a fixed step; 1/60 s by default.
    pub fn fixed_delta_time(self, seconds: f32) -> Self {
        self.configure(move |world| world.time_mut().set_fixed_delta_time(seconds))
    }

    /// The most that one frame advances; 0.1 s by default.
    pub fn maximum_delta_time(self, seconds: f32) -> Self {
        self.configure(move |world| world.time_mut().set_maximum_delta_time(seconds))
    }

    /// How fast scaled time runs at first; 1 by default.
    pub fn time_scale(self, scale: f32) -> Self {
        self.configure(move |world| world.time_mut().set_time_scale(scale))
    }

    /// Names the game's layers, which take the numbers from 8 on. There is room for 24.
    pub fn layers(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        self.configure(move |world| {
            let declared = names.iter().try_for_each(|name| world.layers.declare(name));
            world.assets.set_layers(&world.layers);
            declared
        })
    }

    /// Lets files name a type that is not registered by itself: a generic one, or one with
    /// `register = false`.
    pub fn register<T: Component>(self) -> Self {
        self.configure(|world| world.register(ComponentType::of::<T>(), None))
    }

    /// As [`register`](Self::register), under an id of your choice. Each instance of a generic type
    /// needs its own.
    pub fn register_as<T: Component>(self, type_id: impl Into<String>) -> Self {
        let type_id = type_id.into();
        self.configure(move |world| world.register(ComponentType::of::<T>(), Some(&type_id)))
    }

    /// Starts a resource at this value instead of its defaults.
    pub fn resource<T: Resource>(self, value: T) -> Self {
        self.configure(|world| {
            world.catalog.configured.push(TypeId::of::<T>());
            world.set_resource(value)
        })
    }

    /// Adds a system, at a [`Phase`](crate::Phase) or at `phase.order(n)`.
    pub fn system(mut self, stage: impl Into<Stage>, system: impl System) -> Self {
        self.systems.add(stage.into(), system);
        self
    }

    /// Adds an extension, unless it has been added [before](Extension::ONCE).
    pub fn extension<E: Extension>(mut self, extension: E) -> Self {
        let id = TypeId::of::<E>();
        if E::ONCE && self.extensions.contains(&id) {
            return self;
        }
        self.extensions.push(id);
        extension.build(self)
    }

    /// Whether an extension of type `E` has been added.
    pub fn has_extension<E: Extension>(&self) -> bool {
        self.extensions.contains(&TypeId::of::<E>())
    }

    /// Runs `setup` once, when the app is built, after the systems' `on_init`. If it fails, so
    /// does the build.
    pub fn setup<R: Outcome>(mut self, setup: impl FnOnce(&mut World) -> R + 'static) -> Self {
        self.setups.push(Box::new(|world| setup(world).into_result()));
        self
    }

    /// Loads a scene when the app is built, in its turn among the [`setup`](Self::setup)s. A later
    /// call, or a scene on the command line, takes its place.
    pub fn scene(self, source: impl Into<SceneSource>) -> Self {
        let source = source.into();
        self.start_with(|world| world.load_scene(source).map(drop))
    }

    /// A [`setup`](Self::setup) that takes the place of any earlier one made this way.
    pub(in crate::kernel) fn start_with(
        mut self,
        load: impl FnOnce(&mut World) -> Result + 'static,
    ) -> Self {
        match self.start_scene.and_then(|index| self.setups.get_mut(index)) {
            Some(earlier) => *earlier = Box::new(load),
            None => {
                self.start_scene = Some(self.setups.len());
                self.setups.push(Box::new(load));
            }
        }
        self
    }

    /// Calls `handler` with every failure of game code, after it has been logged.
    ///
    /// ```
    /// use ignifx::prelude::*;
    ///
    /// let (sender, failures) = std::sync::mpsc::channel();
    /// let mut app = App::builder()
    ///     .system(Phase::Update, |_: &mut World, _: f32| "x".parse::<u8>().map(drop))
    ///     .on_error(move |failure| _ = sender.send(failure.error.code()))
    ///     .build()?;
    /// app.step(0.1)?;
    /// assert_eq!(failures.try_recv(), Ok(ignifx::Code::GAME_ERROR));
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    pub fn on_error(self, handler: impl FnMut(&Failure) + 'static) -> Self {
        self.configure(|world| world.failures.handlers.push(Box::new(handler)))
    }

    /// Makes [`App::step`] return the first failure of game code, once the frame is over. For tests.
    pub fn strict(self) -> Self {
        self.configure(|world| world.failures.strict = true)
    }

    /// How many times in a row one callback may fail before its script is disabled; 3 by default,
    /// and 0 for no limit.
    pub fn failure_limit(self, limit: u32) -> Self {
        self.configure(move |world| world.failures.limit = limit)
    }

    /// Runs scripts of one `execution_order` type by type, sorted by type id, rather than in
    /// creation order. It is faster when many types are interleaved.
    pub fn group_scripts_by_type(self) -> Self {
        self.configure(|world| {
            world.schedules.group_by_type = true;
            world.rebuild_schedules();
        })
    }

    /// Chooses how local scripts are run. It changes the speed, and not the game.
    pub fn local_schedule(self, schedule: crate::LocalSchedule) -> Self {
        self.configure(move |world| {
            world.schedules.local = schedule;
            world.rebuild_schedules();
        })
    }

    /// Makes a headless app, to be driven by [`App::step`].
    ///
    /// # Errors
    /// IGX-0203 or IGX-0209 if the types cannot be registered, IGX-0108, IGX-0304 or IGX-0305 for a
    /// bad setting, and whatever a [`setup`](Self::setup) returns.
    pub fn build(self) -> Result<App> {
        let (app, result) = self.assemble();
        result.map(|()| app)
    }

    fn assemble(mut self) -> (App, Result) {
        let replay = self.replay.take();
        if let Some(start) = replay.as_ref().map(|recording| &recording.0.start) {
            let holds_scripts = start.holds_scripts;
            self = self.seed(start.seed).configure(move |world| {
                world.stack_status.holds_scripts = holds_scripts;
                world.assets().set_blocking(true);
            });
        }
        let world = World::new(self.seed.unwrap_or(0), self.clock);
        let mut app = App {
            world,
            systems: Systems::default(),
            build_error: None,
            torn_down: false,
            replay_state: Default::default(),
            runner: self.runner,
        };
        let configured = apply_settings(&mut app.world, self.asset_options, self.settings);
        let configured = configured.and_then(|()| app.world.check_saveable());
        // Before any game code can ask where the saves are.
        if let Some(replay) = &replay {
            app.world.saving.files.sandbox = Some(replay.0.sandbox(&app.world));
            app.world.saving.background.from = replay.0.start.background_from;
            app.world.saving.keeps_peaks = !replay.0.start.shrinks;
        }
        if configured.is_err() {
            // Nothing has been started, so there is nothing to end.
            app.torn_down = true;
            return (app, configured);
        }
        app.systems = self.systems;
        app.systems.init(&mut app.world);
        if self.starts_game {
            app.world.start_app_systems();
        }
        let result = run_steps(&mut app.world, self.setups);
        app.world.settle_catalog();
        if self.starts_game {
            app.world.start_application(result.is_ok());
        }
        let play = |recording| app.replay_state.start_playing(&mut app.world, recording);
        let result = result.and_then(|()| replay.map_or(Ok(()), play));
        (app, result)
    }
}

/// Builds an app in any case. If that fails, each step returns the error.
pub fn build_or_defer_error(builder: AppBuilder) -> App {
    let (mut app, result) = builder.assemble();
    app.build_error =
        result.inspect_err(|error| tracing::error!(target: "ignifx", "{error}")).err();
    app
}

/// An app that is about to be given a running game, and so starts none of its own. Its setups do
/// run, since what they connect and register is no part of a game's state.
///
/// # Errors
/// As [`AppBuilder::build`].
pub fn build_for_reload(mut builder: AppBuilder) -> Result<App> {
    builder.start_scene.take().into_iter().for_each(|index| drop(builder.setups.remove(index)));
    builder.starts_game = false;
    builder.editable().build()
}

/// A world with the game's types and settings, in which no script, system or setup has run.
///
/// # Errors
/// As [`AppBuilder::build`].
pub fn build_idle_world(builder: AppBuilder) -> Result<World> {
    let mut world = World::new(builder.seed.unwrap_or(0), builder.clock);
    apply_settings(&mut world, builder.asset_options, builder.settings).map(|()| world)
}

fn apply_settings(world: &mut World, assets: AssetOptions, settings: Vec<Step>) -> Result {
    world.install_assets(assets)?;
    world.register_linked_types()?;
    world.add_section::<History>()?;
    world.add_section::<crate::snapshot::Background>()?;
    world.add_section::<SceneState>()?;
    world.add_section::<States>()?;
    run_steps(world, settings)?;
    // Last, so that `is_replaying` tells the others how things stood before a restore.
    world.add_section::<Replayed>()
}

fn run_steps(world: &mut World, steps: Vec<Step>) -> Result {
    steps.into_iter().try_for_each(|step| world.catch_panics(step))
}
