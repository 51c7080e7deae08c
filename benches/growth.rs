//! Whether a call on each of many objects takes ten times as long when there are ten times as many.
//! One that looks through all the others takes a hundred times as long.
//!
//! Arguments choose the rows whose names contain them. A debug build uses a tenth of the sizes.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use ignifx::Source;
use ignifx::assets::AssetRoot;
use ignifx::prelude::*;
use ignifx::scene::{LoadOptions, SceneSource};
use ignifx_benches::{ratio_of_parts, time};

const DT: f32 = 1.0 / 60.0;
/// It leaves room for a logarithm, and for the larger size not fitting in the cache.
const TARGET: f64 = 25.0;

/// A name, the larger size, and what sets up that many objects and times the calls.
type Row = (&'static str, usize, fn(usize) -> Result<Duration>);

const ROWS: &[Row] = &[
    ("tweens/stop_tweens_of", 100_000, stop_tweens_of),
    ("tweens/restart", 100_000, restart_tweens),
    ("tweens/handles", 100_000, tween_handles),
    ("siblings/read", 100_000, read_siblings),
    ("siblings/reverse", 100_000, reverse_siblings),
    ("siblings/shuffle", 100_000, shuffle_siblings),
    ("siblings/turnover", 100_000, replace_siblings),
    ("entities/reparent", 100_000, reparent),
    ("entities/names", 100_000, names),
    ("entities/tags-and-uids", 100_000, tags_and_uids),
    ("entities/destroy", 100_000, destroy),
    ("components/one-entity", 100_000, crowded_entity),
    ("signals/one-signal", 100_000, one_signal),
    ("signals/one-script", 100_000, one_script),
    ("signals/busy-script", 100_000, busy_script),
    ("coroutines/host", 100_000, coroutine_host),
    ("coroutines/one-awaited", 100_000, one_awaited),
    ("coroutines/watched-queue", 100_000, watched_queue),
    ("assets/drop", 10_000, |count| drop_assets(count, count)),
    ("assets/reload", 10_000, reload_assets),
    ("scenes/load", 20_000, |count| Ok(load_scenes(&mut App::headless(), count)?.1)),
    ("scenes/unload", 20_000, unload_scenes),
    ("scenes/prefabs", 10_000, prefabs),
    ("scenes/overrides", 10_000, overrides),
    // As many as there can be warnings.
    ("scenes/check-one-line", 10_000, check_one_line),
    ("scenes/compile-one-line", 30_000, compile_one_line),
    ("states/push-and-pop", 10_000, push_and_pop),
    #[cfg(feature = "physics")]
    ("physics/bodies", 10_000, physics::bodies),
    #[cfg(feature = "physics")]
    ("physics/one-trigger", 10_000, physics::one_trigger),
];

fn main() {
    let filters = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|it| name.contains(it));
    let scale = if cfg!(debug_assertions) { 10 } else { 1 };
    for &(name, size, run) in ROWS.iter().filter(|row| is_chosen(row.0)) {
        let (large, small) = (size / scale, size / scale / 10);
        let label = format!("{name}, {large} against {small}");
        ratio_of_parts(&label, TARGET, || run(large).unwrap(), || run(small).unwrap());
    }
    if is_chosen("assets/drop-frame") {
        let held = 10_000 / scale;
        let frames = |held| move || drop_assets(held + 200, 200).unwrap();
        ratio_of_parts(
            &format!("assets/drop-frame, {held} held against 10"),
            2.0,
            frames(held),
            frames(10),
        );
    }
}

fn timed(run: impl FnOnce() -> Result) -> Result<Duration> {
    let mut outcome = Ok(());
    let taken = time(|| outcome = run());
    outcome.map(|()| taken)
}

/// A parent with `count` children, each with a name of its own.
fn family(count: usize) -> Result<(App, Entity, Vec<Entity>)> {
    let mut app = App::builder().strict().build()?;
    let world = app.world_mut();
    let parent = world.spawn("Parent");
    let child =
        |number: usize| world.build_entity().name(number.to_string()).parent(parent).spawn();
    let children = (0..count).map(child).collect::<Result<_>>()?;
    Ok((app, parent, children))
}

/// Times `call` on each of `count` children, with its position.
fn on_each(
    count: usize,
    mut call: impl FnMut(&mut World, Entity, usize) -> Result,
) -> Result<Duration> {
    let (mut app, _, children) = family(count)?;
    timed(|| children.into_iter().zip(0..).try_for_each(|(it, at)| call(app.world_mut(), it, at)))
}

fn slide(world: &mut World, entity: Entity) -> Result<TweenHandle> {
    world.tween(tween!(Transform.local_position.x => 1.0, 100.0).on(entity))
}

fn stop_tweens_of(count: usize) -> Result<Duration> {
    let (mut app, _, all) = family(count)?;
    let world = app.world_mut();
    all.iter().try_for_each(|&it| slide(world, it).map(drop))?;
    Ok(time(|| all.iter().for_each(|&it| assert_eq!(world.stop_tweens_of(it), 1))))
}

fn restart_tweens(count: usize) -> Result<Duration> {
    on_each(count, |world, entity, _| {
        world.stop_tweens_of(entity);
        slide(world, entity).map(drop)
    })
}

fn tween_handles(count: usize) -> Result<Duration> {
    on_each(count, |world, entity, _| {
        let (paused, completed) = (slide(world, entity)?, slide(world, entity)?);
        paused.pause(world);
        completed.complete(world);
        black_box((paused.progress(world), world.tween_count()));
        Ok(())
    })
}

fn read_siblings(count: usize) -> Result<Duration> {
    on_each(count, |world, child, position| {
        assert_eq!(world.sibling_index(child), Some(position));
        Ok(())
    })
}

fn reverse_siblings(count: usize) -> Result<Duration> {
    on_each(count, |world, child, position| world.set_sibling_index(child, count - 1 - position))
}

fn shuffle_siblings(count: usize) -> Result<Duration> {
    let (mut app, _, children) = family(count)?;
    let world = app.world_mut();
    timed(|| {
        (0..count).try_for_each(|_| {
            let [moved, other] = [(); 2].map(|()| children[world.random().range(0..count)]);
            world.set_sibling_index(moved, world.sibling_index(other).unwrap_or_default())
        })
    })
}

fn replace_siblings(count: usize) -> Result<Duration> {
    on_each(count, |world, old, position| {
        let parent = world.parent(old);
        let new = world.build_entity().parent(parent).spawn()?;
        world.set_sibling_index(new, position / 2)?;
        world.destroy_immediate(old)
    })
}

fn reparent(count: usize) -> Result<Duration> {
    on_each(count, |world, child, _| {
        world.set_parent(child, None)?;
        let scene = world.create_scene("own");
        world.move_to_scene(child, scene)?;
        world.set_persistent(scene, true)?;
        black_box(world.entity_count());
        world.set_active(child, false)
    })
}

fn names(count: usize) -> Result<Duration> {
    on_each(count, |world, child, position| {
        let name = position.to_string();
        assert_eq!(world.find_by_name(&name), Some(child));
        assert_eq!(world.find_path(world.parent(child), &name), Some(child));
        world.set_name(child, "Found")
    })
}

fn tags_and_uids(count: usize) -> Result<Duration> {
    on_each(count, |world, entity, _| {
        world.add_tag(entity, "kept")?;
        world.add_tag(entity, "brief")?;
        assert!(world.remove_tag(entity, "brief") && world.find_by_tag("kept").next().is_some());
        assert_eq!(world.uid(entity).and_then(|uid| world.find_by_uid(&uid)), Some(entity));
        Ok(())
    })
}

#[component]
struct Badge;

#[script(type_id = "bench/Guest")]
struct Guest {
    heard: usize,
}

#[script]
impl Guest {
    fn on_scene_loaded(&mut self, cx: &mut Ctx) -> Result {
        let (me, luggage) = (cx.entity(), cx.spawn("Luggage"));
        cx.set_parent(luggage, Some(me))
    }

    fn on_scene_unloaded(&mut self) {
        self.heard += 1;
    }

    fn update(&mut self) {}

    fn hear(&mut self, _: &mut Ctx, (): &()) {
        self.heard += 1;
    }

    coroutine!(
        fn sleep(&mut self) {
            yield wait_seconds(100.0);
        }
    );

    coroutine!(
        fn follow(&mut self, other: CoroutineHandle) {
            yield other;
        }
    );
}

fn destroy(count: usize) -> Result<Duration> {
    on_each(count, |world, entity, position| {
        world.add(entity, Guest::default())?;
        world.destroy_in(entity, 100.0);
        if position % 2 == 0 { world.destroy_immediate(entity) } else { Ok(()) }
    })
}

#[component(requires(Badge))]
struct Medal;

fn crowded_entity(count: usize) -> Result<Duration> {
    let (mut app, entity, _) = family(0)?;
    timed(|| {
        let world = app.world_mut();
        (0..count).try_for_each(|_| world.add(entity, Guest::default()).map(drop))?;
        for _ in 0..count {
            assert!(!world.has::<Medal>(entity) || world.get::<Badge>(entity).is_some());
            world.add(entity, Medal)?;
        }
        (0..count).for_each(|_| assert!(world.remove::<Medal>(entity)));
        world.destroy(entity);
        app.step(DT)
    })
}

fn one_signal(count: usize) -> Result<Duration> {
    let (mut app, _, owners) = family(count)?;
    let (world, signal) = (app.world_mut(), Signal::<()>::new());
    timed(|| {
        let connect = |&owner: &Entity| world.connect(signal.owned_by(owner), |_, ()| ());
        let connections = Vec::from_iter(owners.iter().map(connect));
        signal.emit(world, ());
        connections.iter().step_by(2).for_each(|&it| world.disconnect(it));
        owners.iter().try_for_each(|&owner| world.destroy_immediate(owner))
    })
}

fn one_script(count: usize) -> Result<Duration> {
    let (mut app, entity, _) = family(0)?;
    let (world, signals) = (app.world_mut(), Vec::from_iter((0..count).map(|_| Signal::new())));
    let guest = world.add(entity, Guest::default())?;
    timed(|| {
        guest.ask(world, |this, cx| {
            signals.iter().for_each(|it| _ = this.connect(cx, it, Guest::hear));
            signals.iter().rev().for_each(|it| this.disconnect(cx, it, Guest::hear));
        })
    })
}

/// Values pile up for a script that is on the call stack, while others take theirs.
fn busy_script(count: usize) -> Result<Duration> {
    let (mut app, entity, others) = family(count)?;
    let world = app.world_mut();
    let host = world.add(entity, Guest::default())?;
    others.iter().try_for_each(|&it| world.add(it, Guest::default()).map(drop))?;
    timed(|| {
        host.ask(world, |host, cx| {
            host.subscribe(cx, Guest::hear);
            others.iter().try_for_each(|&other| {
                cx.call::<Guest>(other, |guest, cx| {
                    guest.connect(cx, Source::about(other), Guest::hear);
                    cx.emit_about(other, ());
                })
            })
        })?
    })
}

fn coroutine_host(count: usize) -> Result<Duration> {
    on_each(count, |world, entity, _| {
        let guest = world.add(entity, Guest::default())?;
        world.coroutines().start_on(guest, Guest::sleep())?.stop(world);
        world.coroutines().start_on(guest, Guest::sleep())?;
        world.coroutines().stop_all_of(guest);
        let kept = world.coroutines().start_on(guest, Guest::sleep())?;
        world.coroutines().set_paused(guest, true);
        assert!(kept.info(world).is_some());
        Ok(())
    })
}

fn one_awaited(count: usize) -> Result<Duration> {
    let (mut app, entity, _) = family(0)?;
    let world = app.world_mut();
    let guest = world.add(entity, Guest::default())?;
    let awaited = world.coroutines().start_on(guest, Guest::sleep())?;
    timed(|| {
        let follow = |_| world.coroutines().start_on(guest, Guest::follow(awaited));
        let followers = (0..count).map(follow).collect::<Result<Vec<_>>>()?;
        followers.into_iter().rev().for_each(|it| it.stop(world));
        Ok(())
    })
}

/// Each joins the end of a queue, while one `all_of` watches them all.
fn watched_queue(count: usize) -> Result<Duration> {
    let mut app = App::builder().strict().build()?;
    let mut queue = vec![app.coroutines().start(coroutine!(|| yield wait_seconds(100.0)))];
    for at in 0..count {
        let previous = queue[at];
        queue.push(app.coroutines().start(coroutine!(move || {
            yield;
            yield previous;
        })));
    }
    app.coroutines().start(coroutine!(move || _ = yield all_of(queue.clone())));
    timed(|| (0..2).try_for_each(|_| app.step(DT).map(drop)))
}

#[asset(extensions("note"))]
struct Note;

impl Load for Note {
    fn load(_: &mut AssetFile) -> Result<Self, LoadError> {
        Ok(Self)
    }
}

/// Times frames that each drop one of `count` assets, and unload it.
fn drop_assets(count: usize, frames: usize) -> Result<Duration> {
    let mut app = App::builder().assets(AssetOptions::new().unload_delay(0.0)).build()?;
    let mut held = Vec::from_iter((0..count).map(|_| app.world().assets().add(Note)));
    app.step(DT)?;
    timed(|| held.drain(count - frames..).map(drop).try_for_each(|()| app.step(DT)))
}

fn reload_assets(count: usize) -> Result<Duration> {
    let options = AssetOptions::new().root(AssetRoot::embedded(&[])).workers(0);
    let app = App::builder().assets(options).build()?;
    let (assets, addresses) = (app.world().assets(), (0..count).map(|it| format!("{it}.note")));
    let held = addresses.map(|it| assets.add_at(&it, Note)).collect::<Result<Vec<_>>>()?;
    Ok(time(|| {
        held.iter().for_each(|it| assert!(it.address().is_some_and(|it| assets.reload(it))))
    }))
}

const GUEST: &str = r#"{"name":"Guest","components":[{"type":"bench/Guest"}]}"#;

/// A scene of `count` copies of an entry, on one line.
fn file_of(entry: &str, count: usize) -> String {
    let entities = vec![entry; count].join(",");
    format!(r#"{{"format":"ignifx.scene","formatVersion":1,"entities":[{entities}]}}"#)
}

/// Each scene also gets a copy of a prefab, whose origin the world remembers.
fn load_scenes(app: &mut App, count: usize) -> Result<(Vec<Scene>, Duration)> {
    let (world, text, mut scenes) = (app.world_mut(), file_of(GUEST, 1), Vec::new());
    let prefab = world.assets().add(Prefab::from_text("guest", &text)?);
    let taken = timed(|| {
        for _ in 0..count {
            let source = SceneSource::text("room", &text);
            let scene = world.load_scene_with(source, LoadOptions::new().additive())?;
            world.instantiate(&prefab).scene(scene).spawn()?;
            scenes.push(scene);
        }
        Ok(())
    })?;
    Ok((scenes, taken))
}

fn unload_scenes(count: usize) -> Result<Duration> {
    let mut app = App::headless();
    let (scenes, _) = load_scenes(&mut app, count)?;
    timed(|| scenes.into_iter().try_for_each(|scene| app.world_mut().unload_scene(scene)))
}

/// One copy of each of many prefabs.
fn prefabs(count: usize) -> Result<Duration> {
    let (mut app, text) = (App::headless(), file_of(GUEST, 1));
    let world = app.world_mut();
    let add =
        |it| world.assets().add_at(&format!("{it}.prefab.json"), Prefab::from_text("", &text)?);
    let prefabs = (0..count).map(add).collect::<Result<Vec<_>>>()?;
    timed(|| {
        prefabs.iter().try_for_each(|prefab| {
            let copy = world.instantiate(prefab).spawn()?;
            assert!(world.prefab_of(copy).is_some());
            Ok(())
        })
    })
}

/// What an editor asks of each instance in a level.
fn overrides(count: usize) -> Result<Duration> {
    const PREFAB: &[u8] = br#"{"format":"ignifx.scene","formatVersion":1,
        "entities":[{"uid":"guest","components":[{"uid":"script","type":"bench/Guest"}]}]}"#;
    let root = AssetRoot::embedded(&[("guest.prefab.json", PREFAB)]);
    let mut app = App::builder().assets(AssetOptions::new().root(root)).build()?;
    let world = app.world_mut();
    let text = file_of(r#"{"instance":{"scene":{"$asset":"guest.prefab.json"}}}"#, count);
    let level = world.load_scene(SceneSource::text("level", text))?;
    timed(|| {
        world.roots(level).try_for_each(|root| {
            world.overrides(root)?;
            world.component_ids(root).try_for_each(|it| world.component_to_text(it).map(drop))
        })
    })
}

fn check_one_line(count: usize) -> Result<Duration> {
    let (app, text) = (App::headless(), file_of(&GUEST.replace("name", "nmae"), count));
    Ok(time(|| {
        let problems =
            app.world().check_scene(SceneSource::text("level", text), LoadOptions::new());
        assert!(!problems.is_empty());
        Vec::from_iter(problems.iter().map(ToString::to_string))
    }))
}

/// `cargo check` of a crate that has nothing but the `scene!`.
fn compile_one_line(count: usize) -> Result<Duration> {
    const LIBRARY: &str = r#"use ignifx::prelude::*;
        #[component(type_id = "bench/Guest")] pub struct Guest { #[field] age: u32 }
        pub const LEVEL: CheckedScene = scene!("assets/level.scene.json");"#;
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("one-line");
    let manifest = format!(
        "[package]\nname = 'level'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n\
         [dependencies]\nignifx = {{ path = {:?}, default-features = false }}\n",
        workspace.join("ignifx")
    );
    let level = file_of(r#"{"components":[{"type":"bench/Guest","props":{"age":3}}]}"#, count);
    let lock = fs::read_to_string(workspace.join("Cargo.lock")).unwrap();
    fs::create_dir_all(folder.join("assets")).unwrap();
    let files = [("Cargo.toml", &*manifest), ("Cargo.lock", &lock), ("lib.rs", LIBRARY)];
    for (name, text) in files.into_iter().chain([("assets/level.scene.json", &*level)]) {
        fs::write(folder.join(name), text).unwrap();
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--quiet", "--offline"]).env("CARGO_INCREMENTAL", "0").current_dir(folder);
    Ok(time(|| assert!(cargo.status().unwrap().success())))
}

#[state]
struct Menu;

#[state]
impl Menu {}

/// Covering a level, and uncovering it.
fn push_and_pop(count: usize) -> Result<Duration> {
    let mut app = App::headless();
    load_scenes(&mut app, count)?;
    timed(|| {
        app.world_mut().push_state(Menu);
        app.step(DT)?;
        app.world_mut().pop_state();
        app.step(DT)
    })
}

#[cfg(feature = "physics")]
mod physics {
    use super::*;

    #[script]
    struct Zone;

    #[script]
    impl Zone {
        fn on_trigger_enter(&mut self) {}
    }

    /// Bodies on a grid, with room between them.
    fn grid(count: usize) -> Result<(App, Vec<Entity>)> {
        let (mut app, _, bodies) = family(count)?;
        let (world, side) = (app.world_mut(), count.isqrt());
        for (number, &body) in bodies.iter().enumerate() {
            let cell = Vec3::new((number % side) as f32, 0.0, (number / side) as f32);
            world.pose_mut(body)?.set_position(cell * 3.0);
            world.add(body, Rigidbody::default())?;
            world.add(body, SphereCollider::default())?;
        }
        app.step(DT)?;
        Ok((app, bodies))
    }

    pub fn bodies(count: usize) -> Result<Duration> {
        let (mut app, bodies) = grid(count)?;
        let world = app.world_mut();
        timed(|| {
            bodies.iter().try_for_each(|&body| {
                world.pose_mut(body)?.translate_world(Vec3::X * 0.5);
                world.add_impulse(body, Vec3::Y)?;
                let above = world.world_position(body)? + Vec3::Y * 2.0;
                assert!(world.raycast(above, Vec3::NEG_Y, 4.0, LayerMask::EVERYTHING)?.is_some());
                world.set_active(body, false)
            })
        })
    }

    /// A trigger that holds every body moves away.
    pub fn one_trigger(count: usize) -> Result<Duration> {
        let (mut app, _) = grid(count)?;
        let world = app.world_mut();
        let zone = world.spawn("Zone");
        let size = Vec3::splat(1000.0);
        world.add(zone, BoxCollider { size, is_trigger: true, ..Default::default() })?;
        world.add(zone, Zone)?;
        (0..2).try_for_each(|_| app.step(DT))?;
        app.world_mut().pose_mut(zone)?.set_position(size * 2.0);
        timed(|| (0..2).try_for_each(|_| app.step(DT)))
    }
}
