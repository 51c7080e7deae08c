//! The host's window, with a library drawing in it.

use std::cell::RefCell;
use std::ffi::c_void;
use std::num::NonZero;
use std::ptr::{NonNull, with_exposed_provenance_mut};
use std::rc::Rc;
use std::sync::Arc;

use egui::{Color32, FontId, LayerId, Rect, vec2};
use serde::{Deserialize, Serialize};
use wgpu::rwh::{self, HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};

use super::Options;
use super::build_thread::BuildThread;
use super::guest::Guest;
use super::host::Host;
use super::protocol::Screen;
use crate::render::{Renderer, Window, WindowSurface};
use crate::ui::CLOSE_ORDER;
use crate::window::{self, WindowClient, WindowEvents, WindowRequests};
use crate::{AppBuilder, Code, Error, Phase, Result, World};

pub(super) fn run(options: Options, build_thread: BuildThread) -> Result {
    let (events, renderer) = match window::connect() {
        Ok(connected) => connected,
        Err(why) => {
            return Host::start(options, build_thread, Screen::Denied(why.into()))?.run_by_timer();
        }
    };
    let backend = renderer.backend()?;
    // This keeps the driver loaded from one library to the next. OpenGL has one connection for the
    // whole process, which must not be shared.
    drop(renderer);
    let _driver = (backend != wgpu::Backend::Gl).then(|| {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        Renderer::new(wgpu::InstanceDescriptor { backends: backend.into(), ..descriptor })
    });
    let mut client =
        LibraryClient { host: Host::start(options, build_thread, Screen::Window)?, backend };
    let ended = window::run(events, &mut client);
    ended.and(client.host.game.end())
}

struct LibraryClient {
    host: Host,
    backend: wgpu::Backend,
}

impl WindowClient for LibraryClient {
    fn settings(&mut self) -> Result<Window> {
        Ok(self.host.game.window_requests()?.settings)
    }

    fn attach(&mut self, window: &Arc<winit::window::Window>) -> Result {
        let handles = Handles::of(window, self.backend).ok_or_else(|| {
            Error::new(Code::NO_DISPLAY, "`dev` cannot lend this kind of window; use --headless")
        })?;
        self.host.game.enter(*self.host.window.insert(handles))
    }

    fn detach(&mut self) {
        self.host.window = None;
        // A library that has no game has no surface either.
        _ = self.host.game.leave();
    }

    fn frame(&mut self, events: WindowEvents, elapsed: f32) -> Result<WindowRequests> {
        self.host.frame(elapsed, |game| game.send_window_events(events))?;
        self.host.game.window_requests()
    }

    fn quit(&mut self) {
        self.host.has_quit = true;
        _ = self.host.game.quit();
    }

    fn is_over(&self) -> bool {
        self.host.has_quit
    }
}

/// The error that is shown over the game, if any.
pub(super) type ErrorOverlay = Rc<RefCell<Option<String>>>;

/// Makes a library's app one that can be given a window.
pub(super) fn present(builder: AppBuilder, error: &ErrorOverlay) -> AppBuilder {
    let error = error.clone();
    let paint = move |world: &mut World, _| error.borrow().iter().for_each(|it| paint(world, it));
    builder
        .drawn_by(Renderer::default())
        .system(Phase::PreRender.order(CLOSE_ORDER - 1).in_edit_mode(), paint)
}

/// It has no widgets, so the game beneath still takes every click.
fn paint(world: &mut World, text: &str) {
    const MARGIN: f32 = 12.0;
    const MAX_LINES: usize = 30;
    let ui = world.ui();
    let uncovered = world.ui_output().uncovered.unwrap_or(Rect::EVERYTHING);
    let screen = ui.content_rect().intersect(uncovered / ui.zoom_factor());
    let painter = ui.layer_painter(LayerId::debug());
    let text = text.lines().take(MAX_LINES).collect::<Vec<_>>().join("\n");
    let width = screen.width() - 2.0 * MARGIN;
    let galley = painter.layout(text, FontId::monospace(14.0), Color32::WHITE, width);
    let panel =
        Rect::from_min_size(screen.min, vec2(screen.width(), galley.size().y + 2.0 * MARGIN));
    painter.rect_filled(panel, 0.0, Color32::from_rgba_unmultiplied(80, 8, 12, 235));
    painter.galley(screen.min + vec2(MARGIN, MARGIN), galley, Color32::WHITE);
}

impl Guest {
    pub(super) fn enter(&mut self, handles: Handles) -> Result {
        let app = self.app()?;
        if Renderer::with(app.world_mut(), |it, _| it.is_open()) != Some(false) {
            return Ok(());
        }
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(handles));
        let backends = wgpu::Backends::from_bits_truncate(handles.backends);
        let descriptor = wgpu::InstanceDescriptor { backends, ..descriptor };
        Renderer::with(app.world_mut(), |it, _| it.connect(descriptor));
        app.draw_on(Arc::new(handles))
    }

    pub(super) fn leave(&mut self) -> Result {
        Renderer::with(self.app()?.world_mut(), Renderer::disconnect);
        Ok(())
    }

    pub(super) fn send_window_events(&mut self, events: WindowEvents) -> Result {
        self.app().map(|app| app.send_window_events(events))
    }

    pub(super) fn quit(&mut self) -> Result {
        self.app().map(|app| app.world_mut().quit())
    }

    pub(super) fn window_requests(&mut self) -> Result<WindowRequests> {
        Ok(self.app()?.window_requests())
    }
}

/// Raw window and display handles as plain numbers, which can cross into a library.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Handles {
    system: System,
    /// The graphics API to draw with, which spares a library the search for one.
    backends: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum System {
    Xlib { display: usize, screen: i32, window: std::ffi::c_ulong, visual: std::ffi::c_ulong },
    Wayland { display: usize, surface: usize },
    Win32 { window: NonZero<isize>, module: Option<NonZero<isize>> },
    AppKit { view: usize },
}

impl WindowSurface for Handles {}

impl Handles {
    fn of(window: &winit::window::Window, backend: wgpu::Backend) -> Option<Self> {
        let number = |pointer: NonNull<c_void>| pointer.as_ptr().expose_provenance();
        let (display, window) = (window.display_handle().ok()?, window.window_handle().ok()?);
        let system = match (display.as_raw(), window.as_raw()) {
            (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(it)) => System::Xlib {
                display: number(display.display?),
                screen: display.screen,
                window: it.window,
                visual: it.visual_id,
            },
            (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(it)) => {
                System::Wayland { display: number(display.display), surface: number(it.surface) }
            }
            (_, RawWindowHandle::Win32(it)) => {
                System::Win32 { window: it.hwnd, module: it.hinstance }
            }
            (_, RawWindowHandle::AppKit(it)) => System::AppKit { view: number(it.ns_view) },
            _ => return None,
        };
        Some(Self { system, backends: wgpu::Backends::from(backend).bits() })
    }

    pub(super) fn window(self) -> Option<RawWindowHandle> {
        Some(match self.system {
            System::Xlib { window, visual, .. } => {
                let mut handle = rwh::XlibWindowHandle::new(window);
                handle.visual_id = visual;
                handle.into()
            }
            System::Wayland { surface, .. } => {
                rwh::WaylandWindowHandle::new(pointer(surface)?).into()
            }
            System::Win32 { window, module } => {
                let mut handle = rwh::Win32WindowHandle::new(window);
                handle.hinstance = module;
                handle.into()
            }
            System::AppKit { view } => rwh::AppKitWindowHandle::new(pointer(view)?).into(),
        })
    }

    pub(super) fn display(self) -> Option<RawDisplayHandle> {
        Some(match self.system {
            System::Xlib { display, screen, .. } => {
                rwh::XlibDisplayHandle::new(pointer(display), screen).into()
            }
            System::Wayland { display, .. } => {
                rwh::WaylandDisplayHandle::new(pointer(display)?).into()
            }
            System::Win32 { .. } => rwh::WindowsDisplayHandle::new().into(),
            System::AppKit { .. } => rwh::AppKitDisplayHandle::new().into(),
        })
    }
}

fn pointer(number: usize) -> Option<NonNull<c_void>> {
    NonNull::new(with_exposed_provenance_mut(number))
}
