//! The builder's settings for scenes and assets.

use super::AppBuilder;
use crate::assets::AssetOptions;
use crate::scene::SceneSource;

impl AppBuilder {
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
}
