//! What a window and the game in it tell each other. It is all plain data, so that the game can
//! also be on the far side of a library's interface.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::input::InputEvent;
use crate::render::Window;
use crate::render::renderer::{Canvas, Destination, Renderer};
use crate::ui::CursorWishes;
use crate::{App, FrameLoop, Lifecycle, Result};

/// What has happened to the window since the last frame.
#[derive(Serialize, Deserialize)]
pub(crate) struct Happenings {
    pub events: Vec<InputEvent>,
    /// In pixels.
    pub size: [u32; 2],
    pub hidden: bool,
    pub lifecycle: Lifecycle,
}

/// What a frame asks of the window.
#[derive(Serialize, Deserialize)]
pub(crate) struct Wishes {
    /// Whether the frame reached the window, which then sets the pace.
    pub presented: bool,
    pub cursor: CursorWishes,
    pub settings: Window,
}

/// A game, as its window sees it.
pub(crate) trait Tenant {
    fn settings(&mut self) -> Result<Window>;

    /// Starts drawing in `window`.
    fn enter(&mut self, window: &Arc<winit::window::Window>) -> Result;

    /// Lets go of the window's surface.
    fn leave(&mut self);

    fn frame(&mut self, happenings: Happenings, elapsed: f32) -> Result<Wishes>;

    fn quit(&mut self);

    fn is_over(&self) -> bool;
}

impl App {
    pub(crate) fn draw_on(&mut self, canvas: Arc<dyn Canvas>) -> Result {
        self.system_mut::<Renderer>().map_or(Ok(()), |it| it.open(Destination::Window(canvas)))
    }

    pub(crate) fn hear_window(&mut self, happenings: Happenings) {
        let Happenings { events, size, hidden, lifecycle } = happenings;
        if let Some(renderer) = self.system_mut::<Renderer>() {
            (renderer.window_size, renderer.hidden) = (size.into(), hidden);
        }
        let mut input = self.world_mut().input_mut();
        events.into_iter().for_each(|event| _ = input.send(event));
        self.set_lifecycle(lifecycle);
    }

    pub(crate) fn wishes(&mut self) -> Wishes {
        Wishes {
            presented: self.system_mut::<Renderer>().is_some_and(|renderer| renderer.presented),
            cursor: CursorWishes::take(self.world_mut()),
            settings: self.world().resource::<Window>().clone(),
        }
    }
}

impl Tenant for FrameLoop<'_> {
    fn settings(&mut self) -> Result<Window> {
        Ok(self.app().world().resource::<Window>().clone())
    }

    fn enter(&mut self, window: &Arc<winit::window::Window>) -> Result {
        self.app().draw_on(window.clone())
    }

    fn leave(&mut self) {
        self.app().system_mut().into_iter().for_each(Renderer::close);
    }

    fn frame(&mut self, happenings: Happenings, elapsed: f32) -> Result<Wishes> {
        self.app().hear_window(happenings);
        self.step(elapsed).map(|()| self.app().wishes())
    }

    fn quit(&mut self) {
        self.app().world_mut().quit();
    }

    fn is_over(&self) -> bool {
        FrameLoop::is_over(self)
    }
}

impl Canvas for winit::window::Window {
    fn before_present(&self) {
        self.pre_present_notify();
    }
}
