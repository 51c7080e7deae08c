//! What the host can ask of a library. Each call is a method of [`Library`] on the host's side, and
//! of [`Guest`] on the other.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
#[cfg(feature = "window")]
use {
    super::window::Handles,
    crate::window::{WindowEvents, WindowRequests},
};

use super::Options;
use super::guest::Guest;
use super::loader::Library;
use crate::host::panic_error;
use crate::host::reload::{Handover, SavedGame};
use crate::input::InputEvent;
use crate::{Code, Error, Result};

macro_rules! calls {
    ($($(#[doc = $doc:literal])* $(#[cfg($cfg:meta)])?
       fn $name:ident($($argument:ident: $type:ty),*) -> $reply:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        #[expect(non_camel_case_types)]
        enum Request {
            $($(#[cfg($cfg)])? $name { $($argument: $type),* },)*
        }

        impl Library {
            $($(#[doc = $doc])* $(#[cfg($cfg)])?
            pub(super) fn $name(&self, $($argument: $type),*) -> Result<$reply> {
                let reply = self.exchange(&encode(&Request::$name { $($argument),* })?);
                decode::<Result<$reply, WireError>>(&reply)?.map_err(Error::from)
            })*
        }

        fn answer(guest: &mut Guest, request: Request) -> Result<Vec<u8>> {
            match request {
                $($(#[cfg($cfg)])? Request::$name { $($argument),* } => {
                    encode(&Ok::<$reply, WireError>(guest.$name($($argument),*)?))
                })*
            }
        }
    };
}

calls! {
    /// Builds the app, and gives its asset folders. For a reload, the app starts no game.
    fn start(options: Options, screen: Screen, is_reload: bool) -> Vec<PathBuf>;
    /// Runs one frame.
    fn step(elapsed: f32) -> Stepped;
    /// Reloads the files that have changed, and gives back those that it cannot.
    fn reload_files(addresses: Vec<String>) -> Vec<Unreloaded>;
    /// Shows an error over the game from now on.
    fn show_error(text: String) -> ();

    /// Describes the running game, and changes nothing. The event has the screen's size, which the
    /// window will not send again.
    fn hand_over() -> (Handover, InputEvent);
    /// Takes on the old game without running any of it, and names the types to recreate.
    fn prepare(handover: Handover, resized: InputEvent) -> Vec<String>;
    /// Tears down the instances of those types, and gives the world as it is then.
    fn tear_down(types: Vec<String>) -> SavedGame;
    /// Goes on from that world, or else from the prepared one, and sums up what was done.
    fn commit(later: Option<SavedGame>) -> String;
    /// Drops a game that goes on elsewhere, or never began, without its last callbacks.
    fn discard() -> ();
    /// Tears the game down.
    fn end() -> ();

    #[cfg(feature = "window")]
    fn enter(handles: Handles) -> ();
    #[cfg(feature = "window")]
    fn leave() -> ();
    #[cfg(feature = "window")]
    fn send_window_events(events: WindowEvents) -> ();
    #[cfg(feature = "window")]
    fn window_requests() -> WindowRequests;
    #[cfg(feature = "window")]
    fn quit() -> ();
}

/// What the host has for a game to draw on.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Screen {
    Headless,
    #[cfg(feature = "window")]
    Window,
    /// A window was wanted, and this is why there is none.
    #[cfg(feature = "window")]
    Denied(WireError),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stepped {
    pub has_quit: bool,
    /// The length of its fixed step, which paces a game without a window.
    pub fixed_delta_time: f32,
}

/// A changed file under the asset root that does not reload in place.
#[derive(Serialize, Deserialize)]
pub(super) enum Unreloaded {
    /// No asset is made from the one at this address, though the code may `include!` it.
    Unused(String),
    /// It could not be read when this build took over. Handles that have failed stay so, and
    /// only another swap replaces them.
    Missed,
}

/// An [`Error`] in a form that can cross between host and library.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct WireError(u16, String);

impl From<Error> for WireError {
    fn from(error: Error) -> Self {
        Self(error.code().number(), error.message().to_owned())
    }
}

impl From<WireError> for Error {
    fn from(WireError(code, message): WireError) -> Self {
        Self::new(Code::new(code), message)
    }
}

/// Answers one request, inside a library. It never unwinds.
pub(super) fn serve(request: &[u8]) -> Vec<u8> {
    // Each library has its own. `process::exit` runs a thread-local's destructor, which would drop
    // the world under the script that called it; `discard` and `end` drop the game instead.
    thread_local!(static GUEST: RefCell<ManuallyDrop<Guest>> = RefCell::default());
    let attempt = || GUEST.with_borrow_mut(|guest| answer(guest, decode(request)?));
    catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|payload| Err(panic_error(&*payload)))
        .or_else(|error| encode(&Err::<(), WireError>(error.into())))
        .unwrap_or_default()
}

fn encode(message: &impl Serialize) -> Result<Vec<u8>> {
    rmp_serde::to_vec(message).map_err(version_mismatch)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes).map_err(version_mismatch)
}

fn version_mismatch(cause: impl std::fmt::Display) -> Error {
    let message = format!(
        "the game's library and the running program differ in ignifx's version or features; start \
         `dev` again ({cause})"
    );
    Error::new(Code::BAD_LIBRARY, message)
}
