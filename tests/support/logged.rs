//! Captures what the engine logs.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().expect("no writer panics").write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The lines that this thread logs while `run` runs.
pub fn logged(run: impl FnOnce()) -> Vec<String> {
    // With a single dispatcher, `tracing` caches a call site's interest from whichever thread
    // reaches it first, so a test that captures nothing could silence one that does.
    static SECOND: std::sync::OnceLock<tracing::Dispatch> = std::sync::OnceLock::new();
    SECOND.get_or_init(|| tracing_subscriber::fmt().with_writer(io::sink).finish().into());

    let buffer = Buffer::default();
    let writer = buffer.clone();
    let subscriber = tracing_subscriber::fmt().without_time().with_writer(move || writer.clone());
    tracing::subscriber::with_default(subscriber.finish(), run);
    let bytes = buffer.0.lock().expect("no writer panics");
    String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect()
}
