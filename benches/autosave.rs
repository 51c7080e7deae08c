//! The frames around a save that a script asks for, and what a history adds to a save.

use std::time::{Duration, Instant};

use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx::snapshot::SaveEvent;
use ignifx_benches::{ratio, report, time};

const DT: f32 = 1.0 / 60.0;
const FRAME: Duration = Duration::from_micros(16_667);
const HISTORY: f32 = 5.0;

#[resource(survives_restore)]
struct Autosave {
    is_due: bool,
    is_done: bool,
}

#[game_system]
struct Autosaver;

#[game_system]
impl Autosaver {
    fn on_init(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_save_event);
    }

    fn update(&mut self, cx: &mut Ctx) {
        if std::mem::take(&mut cx.resource_mut::<Autosave>().is_due) {
            cx.save_slot("auto", ());
        }
    }

    fn on_save_event(&mut self, cx: &mut Ctx, event: &SaveEvent) {
        assert!(event.error().is_none(), "{event}");
        cx.resource_mut::<Autosave>().is_done = true;
    }
}

#[script(type_id = "bench/Patrol")]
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
                    self.heading = Vec3::X * leg as f32;
                    yield wait_seconds(1.0);
                }
                self.laps += 1;
            }
        }
    );
}

#[component]
struct Loot {
    items: Vec<String>,
    coins: u32,
}

#[script]
struct Enemy {
    health: i32,
    glow: Color,
    hit: Signal<i32>,
}

#[script]
impl Enemy {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.connect(cx, &self.hit, |this, _, damage| this.health -= damage);
        self.start_coroutine(cx, Self::fight());
        cx.tween(tween!(Self.glow => Color::RED, 1.0).forever().yoyo()).map(drop)
    }

    coroutine!(
        fn fight(&mut self, cx: &mut Ctx) {
            loop {
                let pause = cx.random().range(0.5..2.0_f32);
                yield wait_seconds(pause);
                self.hit.emit(cx, 1);
            }
        }
    );
}

fn guards(world: &mut World) -> Result {
    for _ in 0..10_000 {
        let guard = world.spawn("Guard");
        world.add(guard, Patrol::default())?;
    }
    Ok(())
}

/// The same from a file, whose text a save carries.
fn level(world: &mut World) -> Result {
    let entities = Vec::from_iter((0..10_000).map(|it| {
        serde_json::json!({
            "uid": format!("01KDX5W3Z8QG4N7R2M9T{it:06}"),
            "name": "Guard",
            "transform": { "position": [it % 100, 0, it / 100] },
            "components": [{ "uid": format!("01KDX5W3Z9HB6V1C8Y4E{it:06}"), "type": "bench/Patrol" }],
        })
    }));
    let file =
        serde_json::json!({ "format": "ignifx.scene", "formatVersion": 1, "entities": entities });
    world.load_scene(SceneSource::text("level", format!("{file:#}"))).map(drop)
}

fn enemies(world: &mut World) -> Result {
    for coins in 0..2_000 {
        let enemy = world.spawn("Enemy");
        world.add(enemy, Patrol { speed: 1.0 + coins as f32 / 999.0, ..Patrol::default() })?;
        world.add(enemy, Enemy::default())?;
        world.add(enemy, Loot { items: vec!["Sword".into(), "Potion".into()], coins })?;
    }
    Ok(())
}

/// The longest frame from a request to its event, at 60 frames a second, and how many there were.
fn longest_frame(app: &mut App) -> (Duration, usize) {
    *app.world_mut().resource_mut::<Autosave>() = Autosave { is_due: true, is_done: false };
    let mut frames = Vec::new();
    while !app.world().resource::<Autosave>().is_done {
        let start = Instant::now();
        frames.push(time(|| app.step(DT).unwrap()));
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    (frames.iter().copied().max().unwrap(), frames.len())
}

fn measure(name: &str, crowd: fn(&mut World) -> Result) {
    let folder = std::env::temp_dir().join(format!("ignifx-autosave-{}", std::process::id()));
    let [mut without, mut with] = [0.0, HISTORY].map(|history| {
        let game = App::builder().strict().save_folder(&folder).keep_history(history);
        let game = game.history_budget(usize::MAX);
        let mut app = game.game_system(Autosaver).setup(crowd).build().unwrap();
        (0..310).for_each(|_| app.step(DT).unwrap());
        assert!(app.world().history_seconds() > history - DT, "the history is cut short");
        app
    });
    for (app, history) in [(&mut without, "no history"), (&mut with, "5 s of history")] {
        let mut ordinary = [(); 31].map(|()| time(|| app.step(DT).unwrap()));
        ordinary.sort();
        // The best of three, so that other work on the machine does not count.
        let saves = [(); 3].map(|()| longest_frame(app));
        let (first, (longest, frames)) = (saves[0].0, saves.into_iter().min().unwrap());
        let at_once = time(|| app.save_slot("auto", ()).unwrap());
        let label = format!("{name}, {history}: a save's longest frame, against 1/60 s");
        report(&label, 0.5, longest, FRAME);
        let ordinary = ordinary[15];
        println!(
            "  {first:.1?} in the first save, {ordinary:.1?} without one, {at_once:.1?} at once, \
             event after {frames} frames"
        );
    }
    let sizes = [&mut with, &mut without].map(|app| app.save_to_bytes().unwrap().len() >> 10);
    ratio(
        &format!("{name}: a save with 5 s of history, against one without"),
        100.0,
        || _ = with.save_to_bytes().unwrap(),
        || _ = without.save_to_bytes().unwrap(),
    );
    println!("  {} KiB against {}", sizes[0], sizes[1]);
    std::fs::remove_dir_all(folder).unwrap();
}

fn main() {
    measure("10,000 entities", guards);
    measure("10,000 entities from a level", level);
    measure("2,000 enemies", enemies);
}
