//! Makes `assets/demo.replay` again: `cargo run -p hourglass --example record`.
//!
//! A bot follows a route. Whenever that goes badly, it restores an earlier snapshot and fumbles
//! the keys at random, until it gets through. The keys that are left are then recorded.

use hourglass::{Ending, Enemy, Player, Timeless, Warden};
use ignifx::Random;
use ignifx::prelude::*;
use ignifx::replay::Checks;

const DT: f32 = 1.0 / 30.0;
const KEYS: [Key; 7] = [Key::W, Key::A, Key::S, Key::D, Key::Space, Key::R, Key::Enter];

/// Places are an X and a Z.
#[derive(Clone, Copy)]
enum Move {
    Begin,
    Run(f32, f32),
    Jump(f32, f32),
    /// Jumps towards a place, and ends on having this many keys.
    Dive(f32, f32, usize),
    RewindTo(f32, f32),
    /// Stands until carried past a Z.
    Ride(f32),
    Fight,
}

use Move::{Begin, Dive, Fight, Jump, RewindTo, Ride, Run};

#[rustfmt::skip]
const ROUTE: &[Move] = &[
    Begin, Run(0.0, 5.3), Jump(0.0, 9.5), Run(0.0, 11.4), Jump(0.0, 15.0), Run(-4.5, 15.0),
    Jump(-4.5, 17.7), Jump(-4.5, 21.0), Run(-3.0, 24.0),
    Run(0.0, 24.5), Run(0.0, 40.5), Run(5.0, 42.0), Run(17.5, 42.0), RewindTo(4.5, 42.0),
    Run(0.0, 47.4), Jump(0.0, 52.0), Run(-9.0, 60.0), Run(-13.5, 60.0), Dive(-18.2, 60.0, 3),
    RewindTo(-12.0, 60.0), Run(-8.0, 60.0),
    Run(0.0, 69.5), Jump(0.0, 72.5), Ride(80.3), Jump(0.0, 84.0), Run(0.0, 86.5), Jump(0.0, 89.0),
    Run(0.0, 94.5), Jump(0.0, 98.0), Jump(0.0, 102.3), Jump(0.0, 106.5), Run(0.0, 116.5),
    Fight, Run(0.0, 129.5),
];

/// The keys to hold for a move, or `None` once it is made.
fn choose(world: &World, next: Move, frames: u32) -> Result<Option<Vec<Key>>> {
    let Ok(thief) = world.single_entity::<Player>() else {
        return Ok(Some(if frames == 30 { vec![Key::Enter] } else { Vec::new() }));
    };
    let (here, is_grounded) = (world.world_position(thief)?, world.is_grounded(thief));
    let gap = |x, z| Vec2::new(x - here.x, z - here.z);
    let steer = |gap: Vec2, jump: bool| {
        let wanted = [gap.y > 0.3, gap.x < -0.3, gap.y < -0.3, gap.x > 0.3, jump && is_grounded];
        KEYS.into_iter().zip(wanted).filter(|it| it.1).map(|it| it.0).collect()
    };
    let is_at = |x, z, reach| gap(x, z).length() < reach && is_grounded;
    Ok(match next {
        Begin => None,
        Run(x, z) => (!is_at(x, z, 0.45)).then(|| steer(gap(x, z), false)),
        Jump(x, z) => (!is_at(x, z, 0.8)).then(|| steer(gap(x, z), true)),
        Dive(x, z, keys) => {
            let is_done = world.resource::<Timeless>().keys.len() == keys && here.y < -3.0;
            (!is_done).then(|| steer(gap(x, z), true))
        }
        RewindTo(x, z) => (!is_at(x, z, 0.8)).then(|| vec![Key::R]),
        Ride(z) => (here.z < z).then(Vec::new),
        Fight => world.single_entity::<Warden>().ok().map(|warden| {
            let gap_to = |it| world.world_position(it).map_or(Vec2::ZERO, |it| gap(it.x, it.z));
            if world.get::<Enemy>(warden).is_some_and(|it| it.is_soft) {
                return steer(gap_to(warden), gap_to(warden).length() < 3.5);
            }
            let is_near = |wave| {
                let radius = world.transform(wave).map_or(0.0, |it| it.local_scale.x);
                (0.0..2.2).contains(&(gap_to(wave).length() - radius))
            };
            let inwards = gap(0.0, 122.0);
            let around = inwards + Vec2::from_angle(0.8).rotate(-inwards.normalize()) * 5.5;
            steer(around, world.find_all_by_name("Wave").any(is_near))
        }),
    })
}

fn step(app: &mut App, keys: &[Key]) -> Result {
    for key in KEYS {
        match (keys.contains(&key), app.world().input().held(key)) {
            (true, false) => _ = app.world_mut().input_mut().press(key),
            (false, true) => _ = app.world_mut().input_mut().release(key),
            _ => {}
        }
    }
    app.step(DT)
}

/// The keys held in each frame of a game that is won.
fn search() -> Result<Vec<Vec<Key>>> {
    let (mut app, random) = (hourglass::app().strict().build()?, Random::new(1));
    let mut played = Vec::new();
    // Each is a snapshot, the frames played by then, and the place in the route.
    let mut marks: Vec<(Snapshot, usize, usize)> = Vec::new();
    let (mut leg, mut frames_in_leg, mut furthest, mut setbacks) = (0, 0, 0, 0);
    let (mut fumble, mut fumbles_left) = (Vec::new(), 0);
    while !app.world().is_in_state::<Ending>() {
        let next = ROUTE[leg];
        let Some(mut keys) = choose(app.world(), next, frames_in_leg)? else {
            if let RewindTo(..) = next {
                marks.clear(); // The history that it went back through is gone.
            }
            (leg, frames_in_leg) = (leg + 1, 0);
            continue;
        };
        let is_careful = !matches!(next, Begin | Dive(..) | RewindTo(..));
        if is_careful && (marks.is_empty() || played.len() % 4 == 0) {
            marks.push((app.snapshot()?, played.len(), leg));
        }
        if is_careful && fumbles_left > 0 {
            (keys, fumbles_left) = (fumble.clone(), fumbles_left - 1);
        }
        step(&mut app, &keys)?;
        played.push(keys);
        frames_in_leg += 1;

        let world = app.world();
        let Ok(thief) = world.single_entity::<Player>() else { continue };
        let is_lost = world.single::<Player>()?.is_down || world.world_position(thief)?.y < -0.5;
        let is_stuck = frames_in_leg > 200 && !matches!(next, Fight);
        if (is_careful && is_lost) || is_stuck {
            setbacks = if played.len() > furthest + 10 { 0 } else { setbacks + 1 };
            furthest = furthest.max(played.len());
            let back = random.range(1..=marks.len().min(6 + setbacks / 4));
            marks.truncate(marks.len() - back + 1);
            let (snapshot, frames, at) = marks.pop().expect("the bot fails right after a rewind");
            app.restore(&snapshot)?;
            played.truncate(frames);
            (leg, frames_in_leg) = (at, 0);
            let moves = random.chance(0.5);
            fumble = KEYS[..5].iter().copied().filter(|_| moves && random.chance(0.4)).collect();
            fumbles_left = random.range(4..=24);
        }
    }
    Ok(played)
}

fn main() -> Result {
    let played = search()?;
    let mut app = hourglass::app().strict().build()?;
    app.start_recording(Checks::None)?;
    played.iter().try_for_each(|keys| step(&mut app, keys))?;
    assert!(app.world().single::<Ending>()?.is_won);
    let recording = app.stop_recording().expect("it was started");
    recording.write(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.replay"))
}
