//! Setting up the subsystems that every app has: input, assets, scenes, tweens and drivers.

use super::AppBuilder;
use crate::assets::{self, AssetOptions};
use crate::input::{self, Bindings, IntoBindings};
use crate::scene::SceneSource;
use crate::{Phase, driver, tween};

impl AppBuilder {
    pub(super) fn with_built_in_systems(self) -> Self {
        self.system(Phase::PreUpdate.order(input::LATCH_ORDER).in_edit_mode(), input::latch_frame)
            .system(Phase::FixedUpdate.order(i32::MIN), input::latch_step)
            .system(Phase::PreRender.order(i32::MAX).in_edit_mode(), input::report_mistakes)
            .system(Phase::PreUpdate.order(-900).in_edit_mode(), assets::deliver_assets)
            .system(Phase::PostUpdate.order(-100).in_edit_mode(), tween::advance_tweens)
            .system(Phase::PostUpdate.order(-90).in_edit_mode(), driver::step_drivers)
    }

    /// Loads a scene when the app is built, in its turn among the [`setup`](Self::setup)s. A later
    /// call, or a scene on the command line, takes its place.
    pub fn scene(self, source: impl Into<SceneSource>) -> Self {
        let source = source.into();
        self.start_with(|world| world.load_scene(source).map(drop))
    }

    /// Where assets are and how they are loaded.
    pub fn assets(mut self, options: AssetOptions) -> Self {
        self.asset_options = options;
        self
    }

    /// For a game that runs in real time: frames do not wait for loads, unless it asked them to.
    pub(crate) fn stream_assets(mut self) -> Self {
        self.asset_options.blocking.get_or_insert(false);
        self
    }

    /// Defines an action of player 0, or rebinds one of the [standard](Bindings::standard) ones.
    pub fn action(self, name: impl Into<String>, bindings: impl IntoBindings) -> Self {
        let added = Bindings::new().with(name, bindings);
        self.set(|world| world.declare_bindings(0, |it| it.merge(added)))
    }

    /// Gives a player these actions and no others.
    pub fn bindings(self, player: u8, bindings: Bindings) -> Self {
        self.set(move |world| {
            world.declare_bindings(player, |it| *it = bindings.clone());
            // A whole set may come from a settings file, and is then newer than any save's.
            *world.input_mut().player(player).bindings_mut() = bindings;
        })
    }

    #[cfg(feature = "window")]
    pub(crate) fn with_live_input(self) -> Self {
        self.set(|world| _ = world.set_input_live(true))
    }
}
