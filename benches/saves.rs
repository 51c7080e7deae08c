//! Saving, loading, hashing and recording a game, against plain structs through `rmp_serde`.

use std::hint::black_box;

use ignifx::Random;
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx_benches::{ratio, ratio_of_parts, time};
use serde::{Deserialize, Serialize};

const COUNT: usize = 10_000;
const DT: f32 = 1.0 / 60.0;

#[script]
struct Patrol {
    #[field(default = 2.0)]
    speed: f32,
    heading: Vec3,
    laps: u32,
}

#[script]
impl Patrol {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::walk(4));
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().local_position += self.heading * self.speed * dt;
    }

    coroutine!(
        fn walk(&mut self, legs: u32) {
            loop {
                for leg in 0..legs {
                    self.heading = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z][leg as usize];
                    yield wait_seconds(1.0 / self.speed);
                }
                self.laps += 1;
            }
        }
    );
}

#[script]
struct Mover {
    velocity: Vec3,
}

#[script]
impl Mover {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().local_position += self.velocity * dt;
    }
}

/// Each has a place and a speed of its own, so that no save compresses better than a real one.
fn crowd<T: Script>(count: usize, script: impl Fn(f32) -> T) -> App {
    let (mut app, random) = (App::builder().strict().build().unwrap(), Random::new(1));
    for _ in 0..count {
        let world = app.world_mut();
        let guard = world.spawn("Guard");
        world.transform_mut(guard).unwrap().local_position =
            Vec3::new(random.value(), 0.0, random.value()) * 100.0;
        world.add(guard, script(1.0 + random.value())).unwrap();
    }
    (0..100).for_each(|_| app.step(DT).unwrap());
    app
}

/// One of the crowd, as someone would save it by hand.
#[derive(Serialize, Deserialize)]
struct Plain {
    name: String,
    position: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    speed: f32,
    heading: [f32; 3],
    laps: u32,
    leg: u32,
    due: f32,
}

fn saving() {
    let mut app = crowd(COUNT, |speed| Patrol { speed, ..Patrol::default() });
    assert_eq!(app.world().running_coroutines().count(), COUNT);
    let plain = Vec::from_iter((0..COUNT).map(|it| Plain {
        name: "Guard".into(),
        position: [it as f32; 3],
        rotation: Quat::IDENTITY.to_array(),
        scale: [1.0; 3],
        speed: 2.0,
        heading: [1.0, 0.0, 0.0],
        laps: 0,
        leg: 1,
        due: 0.5,
    }));
    let write = || rmp_serde::to_vec_named(&plain).unwrap();
    let (ours, theirs) = (app.save_to_bytes().unwrap(), write());
    ratio_of_parts("saving", 3.0, || time(|| app.save_to_bytes().unwrap()), || time(write));
    // Each side replaces an earlier game.
    let mut loaded = Vec::<Plain>::new();
    ratio(
        "loading",
        3.0,
        || _ = app.load_from_bytes(&ours, Default::default()).unwrap(),
        || loaded = black_box(rmp_serde::from_slice(&theirs).unwrap()),
    );
    let size = ours.len() as f64 / theirs.len() as f64;
    println!("size: {} / {} bytes = {size:.2} (target 1)", ours.len(), theirs.len());

    let mut other = crowd(COUNT, |speed| Patrol { speed, ..Patrol::default() });
    let mut snapshot = other.snapshot().unwrap();
    let mut hash = || black_box(app.step(DT).and_then(|()| app.state_hash()).unwrap());
    let mut copy = || snapshot = black_box(other.snapshot().unwrap());
    // Each is timed once it has the cache to itself, which a snapshot gains most from.
    ratio_of_parts(
        "a frame and its state hash, against a snapshot",
        5.0,
        || [(); 3].map(|()| time(&mut hash))[2],
        || [(); 3].map(|()| time(&mut copy))[2],
    );
}

fn recording() {
    let folder = tempfile::tempdir().unwrap();
    let movers = || crowd(1000, |speed| Mover { velocity: Vec3::X * speed });
    for checks in [Checks::Fields, Checks::Frames] {
        let (mut recorded, mut hashed) = (movers(), movers());
        recorded.start_recording_to(folder.path().join("bench.replay"), checks).unwrap();
        ratio(
            &format!("a frame recorded with `{checks:?}`, against a frame and its hash"),
            1.0,
            || recorded.step(DT).unwrap(),
            || _ = black_box(hashed.step(DT).and_then(|()| hashed.state_hash()).unwrap()),
        );
        let recording = recorded.stop_recording().unwrap();
        let bytes = recording.to_bytes().unwrap().len() as u64 / recording.frames();
        println!("    {bytes} bytes a frame");
    }
}

fn main() {
    saving();
    recording();
}
