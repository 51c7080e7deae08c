//! The C interface between the host and a library, from both sides.
//!
//! Why this is sound:
//! - No Rust value crosses. A call takes bytes and gives bytes, which each side reads with its own
//!   code, so the two may disagree about the layout of every type, and about the allocator.
//! - The one signature that is trusted is checked first, by [`VERSION`].
//! - A library is never unloaded, so its thread-local destructors, and any threads that the game
//!   has left running, keep their code.
//! - A panic is caught before it reaches the boundary.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, process, slice};

use crate::{Code, Error, Result};

/// Raised whenever the functions here or the messages in `protocol.rs` change.
const VERSION: u32 = 1;

/// Bytes that their owner keeps alive and unchanged: a request until the call returns, and a reply
/// until the thread's next call.
#[repr(C)]
struct Bytes {
    start: *const u8,
    len: usize,
}

impl Bytes {
    fn of(bytes: &[u8]) -> Self {
        Self { start: bytes.as_ptr(), len: bytes.len() }
    }
}

#[unsafe(no_mangle)]
extern "C" fn ignifx_dev_version() -> u32 {
    VERSION
}

/// # Safety
/// `request` is a live slice.
#[unsafe(no_mangle)]
unsafe extern "C" fn ignifx_dev_call(request: Bytes) -> Bytes {
    thread_local!(static REPLY: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    // SAFETY: the caller vouches for it.
    let request = unsafe { slice::from_raw_parts(request.start, request.len) };
    let reply = super::protocol::serve(request);
    let bytes = Bytes::of(&reply);
    REPLY.set(reply);
    bytes
}

/// One build of the game.
pub(super) struct Library {
    call: unsafe extern "C" fn(Bytes) -> Bytes,
    /// It stays while the library is in use, for debuggers and backtraces.
    _file: Duplicate,
}

impl Library {
    pub fn load(built: &Path) -> Result<Self> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::new(Code::BAD_LIBRARY, format!("{} cannot be loaded: {why}", built.display()))
        };
        let file = Duplicate::of(built).map_err(|cause| refuse(&cause))?;
        // SAFETY: it is the game's own code, as cargo has just built it.
        let library = unsafe { libloading::Library::new(&file.0) };
        let library = ManuallyDrop::new(library.map_err(|cause| refuse(&cause))?);
        // SAFETY: this signature is the same in every version.
        let version = unsafe { library.get::<extern "C" fn() -> u32>(b"ignifx_dev_version") };
        let version = version.map_err(|_| {
            refuse(&"it lacks ignifx's `dev` feature; name the feature that has it with --features")
        })?;
        if version() != VERSION {
            return Err(refuse(&"it has another version of ignifx; start `dev` again"));
        }
        // SAFETY: the version vouches for the signature.
        let call = unsafe { library.get(b"ignifx_dev_call") }.map_err(|cause| refuse(&cause))?;
        Ok(Self { call: *call, _file: file })
    }

    pub fn exchange(&self, request: &[u8]) -> Vec<u8> {
        // SAFETY: the library is still loaded, and `request` outlives the call.
        let reply = unsafe { (self.call)(Bytes::of(request)) };
        // SAFETY: it is copied before this thread can call again.
        unsafe { slice::from_raw_parts(reply.start, reply.len) }.to_vec()
    }
}

/// A built library under a name of its own: loading a name twice would give the old code.
struct Duplicate(PathBuf);

impl Duplicate {
    fn of(built: &Path) -> std::io::Result<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let (folder, number) = (built.with_extension("dev"), COUNT.fetch_add(1, Ordering::Relaxed));
        if number == 0 {
            // A session that was killed leaves its last file behind.
            _ = fs::remove_dir_all(&folder);
        }
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{}-{number}{}", process::id(), env::consts::DLL_SUFFIX));
        // Not a hard link: the system knows a loaded file by its inode too.
        fs::copy(built, &path)?;
        Ok(Self(path))
    }
}

impl Drop for Duplicate {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

/// The host's window, as a library draws in it. The host has a library let go of it before it
/// closes the window or its connection to the display.
#[cfg(feature = "window")]
mod lent_window {
    use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

    use crate::dev::window::Handles;

    impl HasWindowHandle for Handles {
        fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
            let raw = self.window().ok_or(HandleError::Unavailable)?;
            // SAFETY: these are the numbers of the host's window, which outlives this value.
            Ok(unsafe { WindowHandle::borrow_raw(raw) })
        }
    }

    impl HasDisplayHandle for Handles {
        fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
            let raw = self.display().ok_or(HandleError::Unavailable)?;
            // SAFETY: likewise for its display.
            Ok(unsafe { DisplayHandle::borrow_raw(raw) })
        }
    }
}
