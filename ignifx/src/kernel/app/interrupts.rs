//! Ctrl-C and SIGTERM, which ask the game to quit as closing its window does.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// The number of the signal that has come, or 0.
static SIGNAL: AtomicUsize = AtomicUsize::new(0);
/// Whether the game's loop has seen it.
static IS_QUITTING: AtomicBool = AtomicBool::new(false);

/// Whether the process has been asked to end. The caller must then end it.
pub(crate) fn is_interrupted() -> bool {
    let has_come = SIGNAL.load(Ordering::Relaxed) != 0;
    IS_QUITTING.fetch_or(has_come, Ordering::Relaxed);
    has_come
}

/// Handlers are the process's, so only what owns the process calls this.
pub(crate) fn catch_interrupts() {
    #[cfg(any(unix, windows))]
    {
        static INSTALL: std::sync::Once = std::sync::Once::new();
        INSTALL.call_once(|| {
            if let Err(error) = handlers::install() {
                tracing::warn!(target: "ignifx", "Ctrl-C will end the game with no teardown: {error}");
            }
        });
    }
}

#[cfg(any(unix, windows))]
mod handlers {
    use std::ffi::c_int;
    use std::thread::sleep;
    use std::time::Duration;

    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::{flag, low_level};

    use super::*;

    const POLL: Duration = Duration::from_millis(50);
    /// How long a frame may go on after a signal, before the game is taken to hang.
    const FRAME_DEADLINE: Duration = Duration::from_secs(5);
    /// The same for the teardown, which may be writing a long history.
    const TEARDOWN_DEADLINE: Duration = Duration::from_secs(60);

    /// Whether another signal ends the process at once.
    static IS_SECOND_FATAL: AtomicBool = AtomicBool::new(false);

    pub(super) fn install() -> std::io::Result<()> {
        let mut signals = vec![SIGINT, SIGTERM];
        // The terminal's closing. Under `nohup`, stderr is no terminal and this must stay ignored.
        #[cfg(unix)]
        if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
            signals.push(signal_hook::consts::SIGHUP);
        }
        std::thread::Builder::new().name("ignifx signals".into()).spawn(watch)?;
        for signal in signals {
            flag::register_conditional_default(signal, &IS_SECOND_FATAL)?;
            flag::register_usize(signal, &SIGNAL, signal as usize)?;
        }
        Ok(())
    }

    /// Sees to it that a game which hangs can still be stopped.
    fn watch() {
        while SIGNAL.load(Ordering::Relaxed) == 0 {
            sleep(POLL);
        }
        // `timeout` sends its one request twice: to the process, and to its group.
        sleep(POLL);
        IS_SECOND_FATAL.store(true, Ordering::Relaxed);
        sleep(FRAME_DEADLINE);
        if IS_QUITTING.load(Ordering::Relaxed) {
            sleep(TEARDOWN_DEADLINE);
        }
        tracing::error!(target: "ignifx", "the game does not quit, so it is stopped where it is");
        _ = low_level::emulate_default_handler(SIGNAL.load(Ordering::Relaxed) as c_int);
    }
}
