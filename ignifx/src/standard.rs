//! What an app gets from the cargo features that are on.

use crate::{App, AppBuilder};

impl App {
    /// Starts describing an app.
    pub fn builder() -> AppBuilder {
        let builder = AppBuilder::new();
        #[cfg(feature = "physics")]
        let builder = builder.extension(crate::physics::install);
        #[cfg(feature = "window")]
        let builder = builder.extension(crate::window::ui::install);
        #[cfg(feature = "window")]
        let builder = builder.extension(crate::window::inspector::install);
        builder
    }
}

impl AppBuilder {
    /// Makes it an app for a player: in a window, if this build can have one.
    pub(crate) fn presented(self) -> Self {
        let builder = self.with_fresh_seed();
        #[cfg(feature = "window")]
        return builder.windowed();
        #[cfg(not(feature = "window"))]
        builder.stream_assets()
    }
}
