//! Building and running a game as a process of its own.

use std::any::TypeId;

pub use crate::kernel::app::builder::build_for_reload;
pub use crate::kernel::app::discard;
pub use crate::kernel::app::runner::run_frames;
pub use crate::kernel::error::panics::panic_error;
use crate::kernel::world::install_panic_hook;
use crate::platform::process;
use crate::scene::SceneSource;
use crate::{App, AppBuilder, Result, World};

/// Sends the log to stderr, unless the game has a subscriber of its own, and takes over the
/// printing of panics in game code. `RUST_LOG` filters the log, as in `warn,mygame=debug`.
pub fn prepare_process() {
    process::install_log();
    install_panic_hook();
}

/// The builder's one value of type `T`, in which extensions leave things for a host to find.
pub fn builder_data<T: Default + 'static>(builder: &mut AppBuilder) -> &mut T {
    let value = builder.data.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
    value.downcast_mut().expect("it is filed under its type")
}

/// Gives the app a random seed, unless the game has chosen one.
pub fn with_random_seed(mut builder: AppBuilder) -> AppBuilder {
    builder.seed.get_or_insert_with(process::random_seed);
    builder
}

/// For a game that runs in real time: frames do not wait for loads, unless it asked them to.
pub fn stream_assets(mut builder: AppBuilder) -> AppBuilder {
    builder.asset_options.blocking.get_or_insert(false);
    builder
}

/// Begins in `scene`, or in nothing, in place of the game's start scene and initial state.
pub fn start_in(builder: AppBuilder, scene: Option<SceneSource>) -> AppBuilder {
    let load = |world: &mut World| scene.map_or(Ok(()), |it| world.load_scene(it).map(drop));
    builder.start_with(load).without_initial_state()
}

/// Whether the game has a [runner](AppBuilder::runner).
pub fn has_runner(builder: &AppBuilder) -> bool {
    builder.runner.is_some()
}

/// Removes the game's runner, and says whether it had one.
pub fn remove_runner(builder: &mut AppBuilder) -> bool {
    builder.runner.take().is_some()
}

/// Tears the app down, and says how many failures of game code its whole run had.
///
/// # Errors
/// As [`App::shut_down`].
pub fn shut_down(mut app: App) -> Result<u64> {
    app.tear_down()?;
    Ok(app.world.failures.count)
}
