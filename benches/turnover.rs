//! What it costs to toggle or replace a few scripts of a large world, at first and much later.

use std::time::Duration;

use ignifx::prelude::*;
use ignifx_benches::{ratio_of_parts, time};

const DT: f32 = 1.0 / 60.0;
/// Long enough to hold a compaction of the largest world.
const FRAMES: u32 = 34;

#[script]
struct Mover {
    #[field(default = 5.0)]
    speed: f32,
}

#[script]
impl Mover {
    fn update(&mut self, transform: &mut Transform, dt: f32) {
        transform.local_position.z += self.speed * dt;
    }
}

#[derive(Clone, Copy)]
enum Change {
    None,
    Toggle,
    Replace,
}

struct Game {
    app: App,
    movers: Vec<ComponentRef<Mover>>,
    /// How many of them a frame changes.
    changes: usize,
    /// Those that the last frame switched off.
    resting: Vec<ComponentRef<Mover>>,
}

fn spawn(world: &mut World) -> ComponentRef<Mover> {
    let entity = world.spawn("Mover");
    world.add(entity, Mover::default()).unwrap()
}

impl Game {
    fn new(count: usize) -> Self {
        let mut app = App::builder().strict().build().unwrap();
        let movers = (0..count).map(|_| spawn(app.world_mut())).collect();
        app.step(DT).unwrap();
        Self { app, movers, changes: 1000, resting: Vec::new() }
    }

    fn frame(&mut self, change: Change) {
        let world = self.app.world_mut();
        self.resting.drain(..).for_each(|mover| world.set_enabled(mover, true).unwrap());
        for _ in 0..if matches!(change, Change::None) { 0 } else { self.changes } {
            let picked = world.random().range(0..self.movers.len());
            let mover = &mut self.movers[picked];
            if let Change::Toggle = change {
                world.set_enabled(*mover, false).unwrap();
                self.resting.push(*mover);
            } else {
                world.destroy(mover.entity(world));
                *mover = spawn(world);
            }
        }
        self.app.step(DT).unwrap();
    }

    fn frames(&mut self, change: Change, count: u32) -> Duration {
        time(|| (0..count).for_each(|_| self.frame(change))) / count
    }

    /// What the change adds to a frame.
    fn surcharge(&mut self, change: Change) -> Duration {
        let changing = self.frames(change, FRAMES);
        let quiet = (0..5).map(|_| self.frames(Change::None, 1)).min().unwrap();
        changing.saturating_sub(quiet)
    }
}

fn main() {
    for (name, change) in [("toggling", Change::Toggle), ("replacing", Change::Replace)] {
        let (mut large, mut small) = (Game::new(100_000), Game::new(10_000));
        // A cost that followed the world would give 10. Above 1 is the larger world's cache misses.
        let label = format!("{name} 1,000 movers of 100,000, against 1,000 of 10,000");
        ratio_of_parts(&label, 3.0, || large.surcharge(change), || small.surcharge(change));

        let mut busy = Game { changes: 10_000, ..Game::new(100_000) };
        // Here it would give 1, and a cost that follows the changes gives 0.1.
        let label = format!("{name} 1% of 100,000, against 10%");
        ratio_of_parts(&label, 0.2, || large.surcharge(change), || busy.surcharge(change));

        large.frames(change, 10_000);
        let label = format!("a frame of {name} 1% after 10,000 such frames, against the first");
        let fresh = || Game::new(100_000).frames(change, FRAMES);
        ratio_of_parts(&label, 1.1, || large.frames(change, FRAMES), fresh);

        let mut young = Game::new(100_000);
        young.frames(change, 500);
        let label = "the same, against one after 500";
        ratio_of_parts(
            label,
            1.1,
            || large.frames(change, FRAMES),
            || young.frames(change, FRAMES),
        );
    }
}
