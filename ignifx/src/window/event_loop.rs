//! The window, and the loop that it drives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, WindowId};

use super::bridge::WindowBridge;
use super::client::{WindowClient, WindowEvents};
use crate::render::{Renderer, Window};
use crate::{AppBuilder, Code, Error, Lifecycle, Result};

/// The time between frames while the window is hidden, when vsync does not pace them.
const HIDDEN_FRAME_TIME: Duration = Duration::from_millis(33);

impl AppBuilder {
    /// Has the app run in a window, as [`run`](Self::run) does by itself. It is for a game that
    /// wants to [`build`](Self::build) first and call [`App::run`](crate::App::run) later, and has
    /// no effect on an app that is [`offscreen`](Self::offscreen) or has a runner. Call it last,
    /// on the main thread, and once in a process.
    ///
    /// `build` then fails with IGX-2700 if there is no display and IGX-2701 if there is no graphics
    /// adapter, unless the window is [`optional`](Window::optional).
    pub fn windowed(self) -> Self {
        if self.runner.is_some() || self.has_extension::<Renderer>() {
            return self;
        }
        match connect() {
            Ok((events, renderer)) => self.drawn_by(renderer).runner(|frames| run(events, frames)),
            Err(error) => self.denied_a_window(error),
        }
    }

    pub(crate) fn drawn_by(self, renderer: Renderer) -> Self {
        // The inspector is on in a debug build, and can go back to the authored scene.
        let app = if cfg!(debug_assertions) { crate::host::editable(self) } else { self };
        app.with_fresh_seed()
            .stream_assets()
            .configure(|world| _ = world.input_mut().set_live(true))
            .extension(renderer)
    }

    /// Has the build fail with `error`, unless the window is optional.
    pub(crate) fn denied_a_window(self, error: Error) -> Self {
        self.configure(move |world| {
            if !world.resource::<Window>().optional {
                return Err(error);
            }
            tracing::warn!(target: "ignifx", "going on without a window: {error}");
            Ok(())
        })
    }
}

/// Connects to the display, and checks that an adapter can draw on it.
pub(crate) fn connect() -> Result<(EventLoop<()>, Renderer)> {
    // winit panics anywhere else.
    if std::thread::current().name() != Some("main") {
        return Err(no_display("only the main thread can open one"));
    }
    let events = EventLoop::new().map_err(|error| no_display(&missing_display(&error)))?;
    let display = Box::new(events.owned_display_handle());
    let renderer = Renderer::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
    renderer.backend()?;
    Ok((events, renderer))
}

fn missing_display(error: &winit::error::EventLoopError) -> String {
    let uses_x11 = cfg!(all(unix, not(target_vendor = "apple")));
    match (error, std::env::var("DISPLAY").ok().filter(|name| !name.is_empty())) {
        (winit::error::EventLoopError::Os(_), None) if uses_x11 => {
            "there is no display, since DISPLAY is not set".to_owned()
        }
        (winit::error::EventLoopError::Os(_), Some(name)) if uses_x11 => {
            format!("the display {name} does not answer, or libX11, libXcursor or libXi is missing")
        }
        _ => error.to_string(),
    }
}

fn no_display(why: &str) -> Error {
    let message = format!(
        "no window can be opened: {why}. Run with --headless, or for a picture with --screenshot FILE"
    );
    Error::new(Code::NO_DISPLAY, message)
}

struct OpenWindow {
    window: Arc<winit::window::Window>,
    bridge: WindowBridge,
    /// The settings that it has been given.
    settings: Window,
}

struct Handler<'a> {
    client: &'a mut dyn WindowClient,
    open: Option<OpenWindow>,
    /// From the last event. Asking a window that has just been destroyed would panic.
    size: PhysicalSize<u32>,
    last_frame: Instant,
    presented: bool,
    occluded: bool,
    focused: bool,
    suspended: bool,
    outcome: Result,
}

/// Opens a window for `client`, and gives it frames until it is over.
pub(crate) fn run(events: EventLoop<()>, client: &mut dyn WindowClient) -> Result {
    let mut handler = Handler {
        client,
        open: None,
        size: PhysicalSize::default(),
        last_frame: Instant::now(),
        presented: false,
        occluded: false,
        focused: true,
        suspended: false,
        outcome: Ok(()),
    };
    let ended = events.run_app(&mut handler);
    handler.outcome.and(ended.map_err(|error| no_display(&error.to_string())))
}

impl Handler<'_> {
    fn show(&mut self, events: &ActiveEventLoop) -> Result {
        let open = match &mut self.open {
            Some(open) => open,
            closed => {
                let settings = self.client.settings()?;
                let window = events.create_window(attributes(&settings));
                let window = Arc::new(window.map_err(|error| no_display(&error.to_string()))?);
                closed.insert(OpenWindow { bridge: WindowBridge::new(&window), window, settings })
            }
        };
        self.size = open.window.inner_size();
        self.client.attach(&open.window)
    }

    fn frame(&mut self) {
        let is_over = self.is_over();
        let Some(open) = self.open.as_mut().filter(|_| !is_over) else { return };
        let minimised = open.window.is_minimized() == Some(true);
        let events = WindowEvents {
            input: open.bridge.take_events(),
            size: self.size.into(),
            hidden: minimised || self.occluded,
            lifecycle: match (self.suspended, self.focused && !minimised) {
                (true, _) => Lifecycle::Suspended,
                (false, true) => Lifecycle::Foreground,
                (false, false) => Lifecycle::Background,
            },
        };
        let previous = std::mem::replace(&mut self.last_frame, Instant::now());
        let requests = match self.client.frame(events, (self.last_frame - previous).as_secs_f32()) {
            Ok(requests) => requests,
            Err(error) => return self.outcome = Err(error),
        };
        open.bridge.apply(requests.cursor, &open.window);
        self.presented = requests.presented;
        if self.presented {
            open.window.request_redraw();
        }
        if let Some(size) = open.apply(&requests.settings) {
            open.bridge.window_event(&open.window, &WindowEvent::Resized(size));
            self.size = size;
        }
    }

    fn is_over(&self) -> bool {
        self.outcome.is_err() || self.client.is_over()
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = self.outcome.clone().and_then(|()| self.show(events));
        (self.suspended, self.last_frame) = (false, Instant::now());
        self.frame();
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        // The system takes the surface away, and may never let the game run again.
        self.client.detach();
        self.suspended = true;
        self.frame();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        open.bridge.window_event(&open.window, &event);
        match event {
            WindowEvent::CloseRequested => self.client.quit(),
            WindowEvent::Destroyed => {
                self.client.quit();
                self.client.detach();
            }
            WindowEvent::Resized(size) => self.size = size,
            WindowEvent::Focused(focused) => self.focused = focused,
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::RedrawRequested if !self.suspended => self.frame(),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(open) = &mut self.open {
            open.bridge.device_event(&event);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        // A window that cannot be seen is not asked to redraw, but the game goes on.
        let timeout = if self.presented { 8 * HIDDEN_FRAME_TIME } else { HIDDEN_FRAME_TIME };
        if !self.suspended && self.last_frame.elapsed() >= timeout {
            self.frame();
        }
        if self.is_over() {
            return events.exit();
        }
        let next = ControlFlow::WaitUntil(self.last_frame + timeout);
        events.set_control_flow(if self.suspended { ControlFlow::Wait } else { next });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must not outlive the connection to the display.
        self.client.detach();
        self.open = None;
    }
}

impl OpenWindow {
    /// Returns the new size if it took effect at once, since there may then be no event for it.
    fn apply(&mut self, wanted: &Window) -> Option<PhysicalSize<u32>> {
        if *wanted == self.settings {
            return None;
        }
        let old = std::mem::replace(&mut self.settings, wanted.clone());
        self.window.set_title(&title(wanted));
        self.window.set_resizable(wanted.resizable);
        if wanted.fullscreen != old.fullscreen {
            self.window.set_fullscreen(fullscreen(wanted));
        }
        self.window.request_inner_size(Some(size(wanted)).filter(|&new| new != size(&old))?)
    }
}

fn attributes(settings: &Window) -> winit::window::WindowAttributes {
    winit::window::Window::default_attributes()
        .with_title(title(settings))
        .with_inner_size(size(settings))
        .with_resizable(settings.resizable)
        .with_fullscreen(fullscreen(settings))
}

fn title(settings: &Window) -> String {
    let program = || Some(std::env::current_exe().ok()?.file_stem()?.to_str()?.to_owned());
    // X11 cannot hold a NUL, and winit panics on one.
    let given = Some(settings.title.replace('\0', "")).filter(|title| !title.is_empty());
    given.or_else(program).unwrap_or_default()
}

fn size(settings: &Window) -> LogicalSize<u32> {
    LogicalSize::new(settings.width.max(1), settings.height.max(1))
}

fn fullscreen(settings: &Window) -> Option<Fullscreen> {
    settings.fullscreen.then_some(Fullscreen::Borderless(None))
}
