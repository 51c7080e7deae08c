//! The inspector: a live view of the world, generated from schemas.

mod change;
mod codes;
mod console;
mod custom;
mod details;
mod editors;
mod hierarchy;
mod history;
mod session;
mod style;
mod timeline;
mod toolbar;
mod viewport;

use console::SharedErrors;
use custom::{CustomEditor, EditorKey};
use rustc_hash::FxHashMap;
use session::Session;

use crate::input::{InputEvent, Key};
use crate::{
    AppBuilder, Entity, Phase, RestoreCause, Result, Subsystem, System, World, host, resource,
};

/// The inspector's switches, as a resource.
///
/// ```
/// use ignifx::prelude::*;
/// use ignifx::window::Inspector;
///
/// let mut app = App::builder().inspector(true).build()?;
/// let hero = app.world_mut().spawn("Hero");
/// let inspector = app.world_mut().resource_mut::<Inspector>();
/// (inspector.open, inspector.selected) = (true, Some(hero));
/// # Ok::<(), ignifx::Error>(())
/// ```
#[resource(survives_restore)]
#[derive(Clone, Copy, Debug)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Inspector {
    /// Whether it can be opened. It starts on in a debug build and off in a release build.
    #[init(cfg!(debug_assertions))]
    pub enabled: bool,
    /// Whether it is shown, if it is enabled. F12 flips this.
    pub open: bool,
    /// The entity that it shows.
    pub selected: Option<Entity>,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

impl AppBuilder {
    /// Turns the inspector on or off, whatever the kind of build.
    pub fn inspector(self, enabled: bool) -> Self {
        let app = if enabled { host::editable(self) } else { self };
        app.configure(move |world| world.resource_mut::<Inspector>().enabled = enabled)
    }
}

/// What the inspector keeps in a world. None of it is saved.
#[derive(Default)]
pub(crate) struct Editing {
    custom_editors: FxHashMap<EditorKey, CustomEditor>,
    /// A load or a rewind has replaced the game that the undo steps were made in.
    is_undo_stale: bool,
}

built_in!(Editing: editing_state, editing_state_mut);

impl Subsystem for Editing {
    const NAME: &'static str = "inspector";
    type State = ();

    fn install(app: AppBuilder) -> AppBuilder {
        let errors = SharedErrors::default();
        let system = InspectorSystem { errors: errors.clone(), session: None, key_down: false };
        // Between two frames and before the clock moves, so that a pause or a step is of whole frames.
        app.system(Phase::EndOfFrame.order(i32::MAX).in_edit_mode(), system)
            .on_error(move |failure| errors.borrow_mut().record(failure))
    }

    fn restore((): (), world: &mut World, cause: RestoreCause) -> Result {
        // Stopping goes back to the edited scene, whose steps still apply.
        world.editing_state_mut().is_undo_stale |= cause != RestoreCause::Stop;
        Ok(())
    }
}

struct InspectorSystem {
    errors: SharedErrors,
    /// Made when the inspector is first opened.
    session: Option<Box<Session>>,
    key_down: bool,
}

impl InspectorSystem {
    /// Whether F12 asks for the other state.
    fn take_toggle(&mut self, world: &mut World) -> bool {
        let mut toggled = false;
        world.input_mut().intercept(|event| match *event {
            InputEvent::Key { key: Key::F12, pressed, .. } => {
                toggled ^= pressed && !self.key_down;
                self.key_down = pressed;
                true
            }
            InputEvent::Focus(false) => {
                self.key_down = false;
                false
            }
            _ => false,
        });
        toggled
    }
}

impl System for InspectorSystem {
    fn run(&mut self, world: &mut World, _: f32) -> Result {
        let Inspector { enabled, mut open, .. } = *world.resource();
        if enabled && self.take_toggle(world) {
            open = !open;
            world.resource_mut::<Inspector>().open = open;
        }
        if enabled && open {
            let errors = &self.errors;
            self.session.get_or_insert_with(|| Box::new(Session::new(errors.clone()))).show(world);
        } else if let Some(session) = &mut self.session {
            session.hide(world);
        }
        Ok(())
    }
}
