//! The window, and the loop that it drives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, WindowId};

use super::Window;
use super::render::{Destination, Renderer};
use super::ui::WindowBridge;
use crate::{AppBuilder, Code, Error, FrameLoop, Lifecycle, Result};

/// The time between frames while the window shows none, and so does not set the pace.
const UNSEEN_FRAME: Duration = Duration::from_millis(33);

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
            Ok((events, renderer)) => {
                // The inspector is on in a debug build, and can go back to the authored scene.
                let app = if cfg!(debug_assertions) { self.editable() } else { self };
                app.stream_assets().extension(renderer).runner(|frames| Shell::run(events, frames))
            }
            Err(error) => self.configure(move |world| {
                if !world.resource::<Window>().optional {
                    return Err(error);
                }
                tracing::warn!(target: "ignifx", "going on without a window: {error}");
                Ok(())
            }),
        }
    }
}

fn connect() -> Result<(EventLoop<()>, Renderer)> {
    // winit panics anywhere else.
    if std::thread::current().name() != Some("main") {
        return Err(no_display("only the main thread can open one"));
    }
    let events = EventLoop::new().map_err(|error| no_display(&missing_display(&error)))?;
    let display = Box::new(events.owned_display_handle());
    let renderer = Renderer::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
    renderer.check_adapter()?;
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

struct Open {
    window: Arc<winit::window::Window>,
    bridge: WindowBridge,
    /// The settings that it has been given.
    settings: Window,
}

struct Shell<'a, 'app> {
    frames: &'a mut FrameLoop<'app>,
    open: Option<Open>,
    last_frame: Instant,
    occluded: bool,
    focused: bool,
    suspended: bool,
    outcome: Result,
}

impl Shell<'_, '_> {
    fn run(events: EventLoop<()>, frames: &mut FrameLoop) -> Result {
        let mut shell = Shell {
            frames,
            open: None,
            last_frame: Instant::now(),
            occluded: false,
            focused: true,
            suspended: false,
            outcome: Ok(()),
        };
        let ended = events.run_app(&mut shell);
        shell.outcome.and(ended.map_err(|error| no_display(&error.to_string())))
    }

    fn renderer(&mut self) -> Option<&mut Renderer> {
        self.frames.app().system_mut()
    }

    fn show(&mut self, events: &ActiveEventLoop) -> Result {
        let world = self.frames.app().world_mut();
        let open = match &mut self.open {
            Some(open) => open,
            closed => {
                let settings = world.resource::<Window>().clone();
                let window = events.create_window(attributes(&settings));
                let window = Arc::new(window.map_err(|error| no_display(&error.to_string()))?);
                closed.insert(Open { bridge: WindowBridge::new(&window, world), window, settings })
            }
        };
        let (destination, size) =
            (Destination::Window(open.window.clone()), open.window.inner_size());
        self.resize(size);
        self.renderer().map_or(Ok(()), |renderer| renderer.open(destination))
    }

    fn resize(&mut self, size: PhysicalSize<u32>) {
        if let Some(renderer) = self.renderer() {
            renderer.window_size = <[u32; 2]>::from(size).into();
        }
    }

    fn frame(&mut self) {
        if self.is_over() {
            return;
        }
        let minimised = self.open.as_ref().and_then(|it| it.window.is_minimized()) == Some(true);
        let hidden = minimised || self.occluded;
        if let Some(renderer) = self.renderer() {
            renderer.hidden = hidden;
        }
        self.frames.app().set_lifecycle(match (self.suspended, self.focused && !minimised) {
            (true, _) => Lifecycle::Suspended,
            (false, true) => Lifecycle::Foreground,
            (false, false) => Lifecycle::Background,
        });
        let previous = std::mem::replace(&mut self.last_frame, Instant::now());
        self.outcome = self.frames.step((self.last_frame - previous).as_secs_f32());

        let presented = self.renderer().is_some_and(|renderer| renderer.presented);
        let (Some(open), world) = (&mut self.open, self.frames.app().world_mut()) else { return };
        open.bridge.after_frame(world, &open.window);
        if presented {
            open.window.request_redraw();
        }
        if let Some(size) = open.apply(world.resource()) {
            open.bridge.window_event(world, &open.window, &WindowEvent::Resized(size));
            self.resize(size);
        }
    }

    fn is_over(&self) -> bool {
        self.outcome.is_err() || self.frames.is_over()
    }
}

impl ApplicationHandler for Shell<'_, '_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = self.outcome.clone().and_then(|()| self.show(events));
        (self.suspended, self.last_frame) = (false, Instant::now());
        self.frame();
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        // The system takes the surface away, and may never let the game run again.
        self.renderer().into_iter().for_each(Renderer::close);
        self.suspended = true;
        self.frame();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(open), world) = (&mut self.open, self.frames.app().world_mut()) else { return };
        open.bridge.window_event(world, &open.window, &event);
        match event {
            WindowEvent::CloseRequested => world.quit(),
            WindowEvent::Destroyed => {
                world.quit();
                self.renderer().into_iter().for_each(Renderer::close);
            }
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::Focused(focused) => self.focused = focused,
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::RedrawRequested if !self.suspended => self.frame(),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(open) = &mut self.open {
            open.bridge.device_event(self.frames.app().world_mut(), &event);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        // A window that cannot be seen is not asked to redraw, but the game goes on.
        let presented = self.renderer().is_some_and(|renderer| renderer.presented);
        let patience = if presented { 8 * UNSEEN_FRAME } else { UNSEEN_FRAME };
        if !self.suspended && self.last_frame.elapsed() >= patience {
            self.frame();
        }
        if self.is_over() {
            return events.exit();
        }
        let next = ControlFlow::WaitUntil(self.last_frame + patience);
        events.set_control_flow(if self.suspended { ControlFlow::Wait } else { next });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must not outlive the connection to the display.
        self.renderer().into_iter().for_each(Renderer::close);
        self.open = None;
    }
}

impl Open {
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
