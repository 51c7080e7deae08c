//! What an app gets from the cargo features that are on.

use crate::{App, AppBuilder};

impl App {
    /// Starts describing an app.
    pub fn builder() -> AppBuilder {
        let builder = AppBuilder::new()
            .subsystem(crate::input::InputState::default())
            .subsystem(crate::tween::Tweens::default())
            .subsystem(crate::driver::Drivers::default());
        #[cfg(feature = "physics")]
        let builder = builder.subsystem(crate::physics::PhysicsState::default());
        #[cfg(feature = "window")]
        let builder = builder
            .subsystem(crate::ui::GameUi::default())
            .subsystem(crate::render::Rendering::default())
            .subsystem(crate::editor::Editing::default());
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

/// Gives `World` two private accessors for a subsystem that [`App::builder`] always adds.
macro_rules! built_in {
    ($visibility:vis $type:ty: $get:ident, $get_mut:ident) => {
        impl $crate::World {
            #[inline]
            $visibility fn $get(&self) -> &$type {
                self.subsystem().expect("every app has it")
            }

            #[inline]
            $visibility fn $get_mut(&mut self) -> &mut $type {
                self.subsystem_mut().expect("every app has it")
            }
        }
    };
}
pub(crate) use built_in;
