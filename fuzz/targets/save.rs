//! A save game is refused and changes nothing, or else it runs, and saves to a file that loads.
#![no_main]

#[path = "../../tests/saves/chaos.rs"]
#[rustfmt::skip]
mod chaos;
mod game;

use std::sync::LazyLock;

use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_fuzz::harness;
use ignifx_fuzz::sealed::Format;

fn equip(builder: AppBuilder) -> AppBuilder {
    game::equip(builder, &harness::path("seeds/scene"))
}

static FORMAT: LazyLock<Format> = LazyLock::new(|| {
    let levels = ["yard.scene.json", "bodies.scene.json"].map(|it| equip(App::builder()).scene(it));
    let games = (0..3).map(chaos::game).chain([App::builder().setup(game::host)]).map(equip);
    let mut files = Vec::new();
    for game in games.chain(levels) {
        let mut app = game.build().unwrap();
        for frames in [0, 2, 3, 9] {
            app.world_mut().input_mut().press(Key::D).tap(Key::Space);
            (0..frames).for_each(|_| app.step(0.017).unwrap());
            files.push(app.save_to_bytes().unwrap());
        }
    }
    // The bodies of version 1 lack the keys that came later.
    for name in ["tweens", "states", "input", "scenes"] {
        let path = harness::path(&format!("../tests/saves/fixtures/{name}-1.save"));
        files.push(std::fs::read(path).unwrap());
    }
    Format::of(files)
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    FORMAT.mutate(buffer, size, most, seed)
});

fn properties(body: &[u8]) {
    let lenient = LoadPolicy::default().drop_unknown().reset_mismatched();
    let policy = if body.len().is_multiple_of(2) { lenient } else { LoadPolicy::default() };
    let mut app = equip(App::builder().setup(game::host)).build().unwrap();
    let before = app.state_hash().unwrap();
    if app.load_from_bytes(&FORMAT.seal(body), policy).is_err() {
        return assert_eq!(app.state_hash().unwrap(), before);
    }
    // A forged clock could otherwise ask for thousands of fixed steps in a frame.
    app.time_mut().set_fixed_delta_time(0.02).unwrap();
    app.time_mut().set_time_scale(1.0).unwrap();
    (0..3).for_each(|_| app.step(0.03).unwrap());
    _ = app.world().scene_to_text(app.world().active_scene());
    let again = app.save_to_bytes().expect("a loaded game can be saved");
    app.load_from_bytes(&again, LoadPolicy::default()).expect("its save loads");
    app.shut_down().unwrap();
}

libfuzzer_sys::fuzz_target!(init: harness::begin("save", &FORMAT.seeds), |input: &[u8]| {
    harness::check(input, properties);
});
