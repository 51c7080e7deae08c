//! The game that the tests edit. Each frame prints what its scripts hold, and then `end`.

use ignifx::prelude::*;
use ignifx::{CaptureReport, RestoreCause, Subsystem};

/// Every edit raises it, so that a frame shows which build ran it.
const BUILD: u32 = 0;

pub fn app() -> AppBuilder {
    App::builder().scene("level.scene.json").subsystem(Odometer(0)).system(Phase::PreRender, end_frame)
}

ignifx::reloadable!(app);

#[resource(survives_restore)]
struct Options {
    frames: u32,
}

/// Counts frames, outside the world.
struct Odometer(u32);

impl Subsystem for Odometer {
    const NAME: &str = "game/odometer";
    type State = u32;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<u32> {
        Ok(world.subsystem::<Self>()?.0)
    }

    fn restore(frames: u32, world: &mut World, cause: RestoreCause) -> Result {
        println!("restored={cause:?}");
        world.subsystem_mut::<Self>()?.0 = frames;
        Ok(())
    }
}

fn end_frame(world: &mut World, _: f32) {
    if std::path::Path::new("quit").exists() {
        world.quit();
    }
    world.resource_mut::<Options>().frames += 1;
    println!("frames={}", world.resource::<Options>().frames);
    let odometer = world.subsystem_mut::<Odometer>().unwrap();
    odometer.0 += 1;
    println!("odometer={}", odometer.0);
    println!("entities={}", world.entities().count());
    println!("end={BUILD}");
}

struct Ticked;

#[derive(Capture, Default, Debug)]
struct Stats {
    laps: u32,
}

#[script(type_id = "game/Counter")]
struct Counter {
    #[field]
    level: u32,
    #[field]
    sign: Asset<Sign>,
    ticks: u32,
    stats: Stats,
}

#[script]
impl Counter {
    fn awake(&mut self) {
        println!("awake=Counter");
        self.level += 1;
    }

    fn update(&mut self, cx: &mut Ctx) {
        self.ticks += rules::STRIDE as u32;
        self.stats.laps += 1;
        println!("ticks={:?}", self.ticks);
        println!("laps={}", self.stats.laps);
        println!("stats={:?}", self.stats);
        println!("level={:?}", self.level);
        println!("counter={:?} {:?}", cx.id(), cx.component_uid(cx.id()));
        println!("sign={}", self.sign.value().map_or(String::new(), |sign| sign.0.to_string()));
        cx.emit(Ticked);
        if std::path::Path::new("exit").exists() {
            println!("exit=now");
            std::process::exit(7);
        }
    }

    fn on_destroy(&mut self) {
        println!("on_destroy=Counter of build {BUILD}");
    }
}

#[script(type_id = "game/Listener")]
struct Listener {
    heard: u32,
}

#[script]
impl Listener {
    fn start(&mut self, cx: &mut Ctx) {
        println!("start=Listener");
        self.subscribe(cx, Self::on_ticked);
        self.start_coroutine(cx, Self::count());
    }

    fn update(&mut self) {
        println!("heard={}", self.heard);
    }

    fn on_ticked(&mut self, _: &mut Ctx, _: &Ticked) {
        self.heard += 1;
    }

    coroutine!(
        fn count(&mut self) {
            let mut turns = 0_u32;
            loop {
                yield;
                turns += 1;
                println!("turns={turns}");
            }
        }
    );
}

/// The world owns its resources, whereas a running pass shares the scripts.
impl Drop for Options {
    fn drop(&mut self) {
        if std::path::Path::new("exit").exists() {
            println!("drop=Options");
        }
    }
}

#[asset(extensions("sign.json"))]
struct Sign(u32);

impl Load for Sign {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        file.json().map(Self)
    }
}
