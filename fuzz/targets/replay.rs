//! A recording is refused, or else plays or reports where it differs.
#![no_main]

#[path = "../../tests/saves/chaos.rs"]
mod chaos;
mod seal;

use ignifx::replay::Recording;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(recording) = Recording::from_bytes(&seal::resealed(file)) else { return };
    let Ok(mut app) = chaos::game(0).replay(recording).build() else { return };
    _ = (0..8).try_for_each(|_| app.step(0.0));
});
