//! The side that is replaced: the game inside a library. `protocol.rs` says what each call is for.

use std::path::PathBuf;

use super::protocol::{Screen, Stepped, Unreloaded};
use super::{Options, Reloadable};
use crate::host::reload::{self, Handover, Prepared, SavedGame};
use crate::input::InputEvent;
use crate::{App, Code, Error, Result, World, host};

#[derive(Default)]
pub(super) struct Guest {
    app: Option<App>,
    prepared: Option<(Prepared, InputEvent)>,
    missing_assets: Vec<String>,
    #[cfg(feature = "window")]
    pub(super) error_overlay: super::window::ErrorOverlay,
}

impl Guest {
    pub fn app(&mut self) -> Result<&mut App> {
        self.app.as_mut().ok_or_else(out_of_turn)
    }

    fn world(&mut self) -> Result<&mut World> {
        self.app().map(App::world_mut)
    }

    pub fn start(
        &mut self,
        options: Options,
        screen: Screen,
        is_reload: bool,
    ) -> Result<Vec<PathBuf>> {
        // A library has a log and a panic hook of its own.
        host::prepare_process();
        let builder = (Reloadable::linked()?.app)();
        let mut builder =
            crate::cli::configure(builder, options.scene.as_deref(), options.keep_unknown);
        if host::remove_runner(&mut builder) && !is_reload {
            tracing::warn!(target: "ignifx", "`dev` produces the frames, so the game's runner is not used");
        }
        if options.reload_scenes {
            builder = builder.reload_scenes();
        }
        builder = match screen {
            Screen::Headless => host::stream_assets(builder),
            #[cfg(feature = "window")]
            Screen::Window => super::window::present(builder, &self.error_overlay),
            #[cfg(feature = "window")]
            Screen::Denied(_) if is_reload => builder,
            #[cfg(feature = "window")]
            Screen::Denied(why) => builder.denied_a_window(why.into()),
        };
        let app = if is_reload { host::build_for_reload(builder) } else { builder.build() };
        let app = self.app.insert(app?);
        Ok(app.world().assets().root().folders().filter_map(|it| it.canonicalize().ok()).collect())
    }

    pub fn step(&mut self, elapsed: f32) -> Result<Stepped> {
        let app = self.app()?;
        app.step(elapsed)?;
        let (has_quit, fixed_delta_time) =
            (app.world().quit_requested(), app.time().fixed_delta_time());
        Ok(Stepped { has_quit, fixed_delta_time })
    }

    pub fn reload_files(&mut self, addresses: Vec<String>) -> Result<Vec<Unreloaded>> {
        let mut unreloaded = Vec::new();
        for address in addresses {
            // The file at fault may be one that the asset depends on, which only the error names.
            if self.missing_assets.iter().any(|why| why.contains(&address)) {
                unreloaded.push(Unreloaded::Missed);
            }
            let world = self.world()?;
            if world.reload_file(&address)? {
                tracing::info!(target: "ignifx", "{address} has changed");
            } else if !reload::is_scene_file(world, &address) {
                unreloaded.push(Unreloaded::Unused(address));
            }
        }
        Ok(unreloaded)
    }

    #[cfg_attr(not(feature = "window"), expect(unused_variables))]
    pub fn show_error(&mut self, text: String) -> Result {
        #[cfg(feature = "window")]
        self.error_overlay.replace(Some(text));
        Ok(())
    }

    pub fn hand_over(&mut self) -> Result<(Handover, InputEvent)> {
        let world = self.world()?;
        let (size, scale) = (world.input().screen_size(), world.input().screen_scale());
        let resized = InputEvent::Resized { width: size.x, height: size.y, scale };
        Ok((reload::hand_over(world)?, resized))
    }

    pub fn prepare(&mut self, handover: Handover, resized: InputEvent) -> Result<Vec<String>> {
        let prepared = reload::prepare(self.world()?, handover)?;
        self.missing_assets.clone_from(&prepared.missing_assets);
        Ok(self.prepared.insert((prepared, resized)).0.ending.clone())
    }

    pub fn tear_down(&mut self, types: Vec<String>) -> Result<SavedGame> {
        reload::tear_down(self.world()?, &types)
    }

    pub fn commit(&mut self, later: Option<SavedGame>) -> Result<String> {
        let (prepared, resized) = self.prepared.take().ok_or_else(out_of_turn)?;
        let summary = reload::commit(self.world()?, prepared, later);
        self.world()?.input_mut().send(resized);
        Ok(summary)
    }

    pub fn discard(&mut self) -> Result {
        self.prepared = None;
        self.app.take().into_iter().for_each(host::discard);
        Ok(())
    }

    pub fn end(&mut self) -> Result {
        self.app.take().map_or(Ok(()), App::shut_down)
    }
}

fn out_of_turn() -> Error {
    Error::new(Code::BAD_LIBRARY, "the game's library was called out of turn")
}
