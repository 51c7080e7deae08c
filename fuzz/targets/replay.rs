//! A recording is refused, or else it can be written again, and plays or reports where it differs.
#![no_main]

mod game;

use std::sync::LazyLock;

use ignifx::input::{InputEvent, MouseButton, PadAxis, PadButton};
use ignifx::prelude::*;
use ignifx::replay::{Checks, Recording};
use ignifx_fuzz::harness;
use ignifx_fuzz::sealed::Format;

fn builder() -> AppBuilder {
    game::equip(App::builder().setup(game::host), &harness::path("seeds/scene"))
}

static FORMAT: LazyLock<Format> = LazyLock::new(|| {
    let events = [
        InputEvent::press(Key::D),
        InputEvent::press(Key::J).with_symbol('j'),
        InputEvent::press(MouseButton::Left),
        InputEvent::PointerMoved { x: 3.0, y: 4.0 },
        InputEvent::MouseMoved { x: 1.0, y: -1.0 },
        InputEvent::Wheel { x: 0.0, y: 1.0 },
        InputEvent::Text("a".into()),
        InputEvent::Paste("b".into()),
        InputEvent::Composing("c".into()),
        InputEvent::press(PadButton::South),
        InputEvent::PadAxis { pad: 1, axis: PadAxis::LeftX, value: 0.5 },
        InputEvent::PadRemoved { pad: 1 },
        InputEvent::PointerLeft,
        InputEvent::Focus(false),
        InputEvent::Resized { width: 640.0, height: 480.0, scale: 2.0 },
        InputEvent::release(Key::D),
    ];
    let record = |(checks, frames_before)| {
        let mut app = builder().build().unwrap();
        (0..frames_before).for_each(|_| app.step(0.02).unwrap());
        app.start_recording(checks).unwrap();
        for (frame, events) in events.chunks(4).enumerate() {
            events.iter().for_each(|it| _ = app.world_mut().input_mut().send(it.clone()));
            app.set_lifecycle([Lifecycle::Foreground, Lifecycle::Background][frame % 2]);
            app.step(0.01 * frame as f32).unwrap();
        }
        app.stop_recording().unwrap().to_bytes().unwrap()
    };
    let ways = [(Checks::None, 0), (Checks::None, 2), (Checks::Frames, 0), (Checks::Fields, 0)];
    Format::of(ways.map(record).into())
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    FORMAT.mutate(buffer, size, most, seed)
});

fn properties(body: &[u8]) {
    let Ok(recording) = Recording::from_bytes(&FORMAT.seal(body)) else { return };
    let again = Recording::from_bytes(&recording.to_bytes().unwrap()).expect("it reads again");
    assert_eq!(again.frames(), recording.frames());
    let Ok(mut app) = builder().replay(recording).build() else { return };
    for _ in 0..app.replay_frames_left().min(6) {
        // The frames after one that differs are played too.
        _ = app.step(0.0);
    }
    let save = app.save_to_bytes().expect("a replayed game can be saved");
    app.load_from_bytes(&save, Default::default()).expect("its save loads");
}

libfuzzer_sys::fuzz_target!(init: harness::begin("replay", &FORMAT.seeds), |input: &[u8]| {
    harness::check(input, properties);
});
