//! What an app gets from the cargo features that are on.

use std::process::ExitCode;

use crate::platform::signals::catch_interrupts;
use crate::{App, AppBuilder, Result, host};

impl App {
    /// Starts describing an app.
    pub fn builder() -> AppBuilder {
        let builder = host::empty_builder()
            .subsystem(crate::input::InputState::default())
            .subsystem(crate::tween::Tweens::default())
            .subsystem(crate::driver::Drivers::default());
        #[cfg(feature = "physics")]
        let builder = builder
            .subsystem(crate::physics::PhysicsState::default())
            .subsystem(crate::physics::Shapes::default());
        #[cfg(feature = "window")]
        let builder = builder
            .subsystem(crate::ui::GameUi::default())
            .subsystem(crate::render::Rendering::default())
            .subsystem(crate::editor::Editing::default());
        builder
    }

    /// An app with default settings and no window, for tests and servers.
    ///
    /// If the program's types cannot be registered, as when two crates use one type id, that is
    /// logged and every [`step`](Self::step) returns it.
    pub fn headless() -> Self {
        host::build_or_defer_error(Self::builder())
    }

    /// Runs the game in real time until it quits, as [`AppBuilder::run`] does. Whether it has a
    /// window, and a fresh [seed](AppBuilder::seed), was decided when it was built.
    pub fn run(self) -> ExitCode {
        run_process(|| Ok(self))
    }
}

impl AppBuilder {
    /// Runs the game in real time until it calls [`World::quit`](crate::World::quit), with the log
    /// on stderr, and with the `window` feature in a window. Ctrl-C and SIGTERM quit it too. The
    /// exit code is 1 if the app could not be built or game code failed.
    pub fn run(self) -> ExitCode {
        run_process(|| {
            let builder = self.for_player();
            host::demo_to_play(&builder)?.into_iter().fold(builder, Self::replay).build()
        })
    }

    /// Makes it an app for a player: in a window, if this build can have one.
    pub(crate) fn for_player(self) -> Self {
        let builder = host::with_random_seed(self);
        #[cfg(feature = "window")]
        return builder.windowed();
        #[cfg(not(feature = "window"))]
        host::stream_assets(builder)
    }
}

fn run_process(build: impl FnOnce() -> Result<App>) -> ExitCode {
    host::prepare_process();
    catch_interrupts();
    let run = |mut app| host::run_frames(&mut app, None, None).and_then(|()| host::shut_down(app));
    match build().and_then(run).inspect_err(|error| eprintln!("error: {error}")) {
        Ok(0) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
