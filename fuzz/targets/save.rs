//! A save game is refused and changes nothing, or else runs and saves again.
#![no_main]

#[path = "../../tests/saves/chaos.rs"]
mod chaos;
mod seal;

use ignifx::snapshot::LoadPolicy;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let lenient = LoadPolicy::default().drop_unknown().reset_mismatched();
    let mut app = chaos::game(0).build().unwrap();
    let before = app.state_hash().unwrap();
    if app.load_from_bytes(&seal::resealed(file), lenient).is_err() {
        return assert_eq!(app.state_hash().unwrap(), before);
    }
    // A forged clock could otherwise ask for thousands of fixed steps in a frame.
    app.time_mut().set_fixed_delta_time(0.02).unwrap();
    app.time_mut().set_time_scale(1.0).unwrap();
    (0..3).for_each(|_| app.step(0.03).unwrap());
    drop(app.save_to_bytes());
});
