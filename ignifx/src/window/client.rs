//! The interface between a window and the game in it. Events and requests are plain data, so that
//! under `dev` they can cross into a library.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bridge::CursorRequests;
use crate::input::InputEvent;
use crate::render::{Destination, Renderer, Window, WindowSurface};
use crate::{App, FrameLoop, Lifecycle, Result};

/// What has happened to the window since the last frame.
#[derive(Serialize, Deserialize)]
pub(crate) struct WindowEvents {
    pub(super) input: Vec<InputEvent>,
    /// In pixels.
    pub(super) size: [u32; 2],
    pub(super) hidden: bool,
    pub(super) lifecycle: Lifecycle,
}

/// What a frame asks of the window.
#[derive(Serialize, Deserialize)]
pub(crate) struct WindowRequests {
    /// Whether the frame reached the window, which then sets the pace.
    pub(super) presented: bool,
    pub(super) cursor: CursorRequests,
    pub settings: Window,
}

/// A game, as its window sees it.
pub(crate) trait WindowClient {
    fn settings(&mut self) -> Result<Window>;

    /// Starts drawing in `window`.
    fn attach(&mut self, window: &Arc<winit::window::Window>) -> Result;

    /// Releases the window's surface.
    fn detach(&mut self);

    fn frame(&mut self, events: WindowEvents, elapsed: f32) -> Result<WindowRequests>;

    fn quit(&mut self);

    fn is_over(&self) -> bool;
}

impl App {
    pub(crate) fn draw_on(&mut self, surface: Arc<dyn WindowSurface>) -> Result {
        let destination = Destination::Window(surface);
        Renderer::with(self.world_mut(), |it, world| it.open(world, destination)).unwrap_or(Ok(()))
    }

    pub(crate) fn send_window_events(&mut self, events: WindowEvents) {
        let (WindowEvents { input, size, hidden, lifecycle }, world) = (events, self.world_mut());
        Renderer::with(world, |it, _| (it.window_size, it.hidden) = (size.into(), hidden));
        input.into_iter().for_each(|event| _ = world.input_mut().send(event));
        self.set_lifecycle(lifecycle);
    }

    pub(crate) fn window_requests(&mut self) -> WindowRequests {
        let world = self.world_mut();
        WindowRequests {
            presented: Renderer::with(world, |it, _| it.presented).unwrap_or(false),
            cursor: CursorRequests::take(world),
            settings: world.resource::<Window>().clone(),
        }
    }
}

impl WindowClient for FrameLoop<'_> {
    fn settings(&mut self) -> Result<Window> {
        Ok(self.app().world().resource::<Window>().clone())
    }

    fn attach(&mut self, window: &Arc<winit::window::Window>) -> Result {
        self.app().draw_on(window.clone())
    }

    fn detach(&mut self) {
        Renderer::with(self.app().world_mut(), Renderer::close);
    }

    fn frame(&mut self, events: WindowEvents, elapsed: f32) -> Result<WindowRequests> {
        self.app().send_window_events(events);
        self.step(elapsed).map(|()| self.app().window_requests())
    }

    fn quit(&mut self) {
        self.app().world_mut().quit();
    }

    fn is_over(&self) -> bool {
        FrameLoop::is_over(self)
    }
}

impl WindowSurface for winit::window::Window {
    fn before_present(&self) {
        self.pre_present_notify();
    }
}
