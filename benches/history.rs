//! What ten seconds of history take, in memory and in time, and what is left of a peak.
//!
//! Arguments choose the rows whose names contain them.

use std::collections::{HashMap, VecDeque};

use allocation_counter::measure;
use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx_benches::{ratio, ratio_of_parts, time};

const DT: f32 = 1.0 / 60.0;
const MIB: f64 = (1 << 20) as f64;
const WALLS: usize = 3_000;
const PEAK: usize = 100_000;

#[asset]
#[derive(Capture)]
struct Look(u8);

/// The fields of a `MeshRenderer`, which needs the feature `window`.
#[component(type_id = "bench/Renderer")]
struct Renderer {
    mesh: Asset<Look>,
    materials: Vec<Asset<Look>>,
    #[field]
    tint: Color,
    #[field(default = true)]
    cast_shadows: bool,
}

/// Goes round in circles, by its transform or else as a dynamic body.
#[script(type_id = "bench/Mover")]
struct Mover {
    angle: f32,
}

#[script]
impl Mover {
    fn start(&mut self, cx: &mut Ctx) {
        self.angle = cx.random().value() * 6.0;
    }

    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        self.angle += 2.0 * dt;
        let velocity = 2.0 * Vec3::new(self.angle.cos(), 0.0, self.angle.sin());
        if cx.get::<Rigidbody>().is_some_and(|it| it.body_type == BodyType::Dynamic) {
            return cx.set_velocity(velocity);
        }
        cx.transform_mut().local_position += velocity * dt;
        Ok(())
    }
}

#[script(type_id = "bench/Sleeper")]
struct Sleeper {
    wakes: u32,
}

#[script]
impl Sleeper {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::doze());
    }

    coroutine!(
        fn doze(&mut self, cx: &mut Ctx) {
            loop {
                yield wait_seconds(cx.random().value() * 120.0);
                self.wakes += 1;
            }
        }
    );
}

#[resource]
struct Terrain {
    heights: Vec<f32>,
    landmarks: HashMap<u32, String>,
    wind: f32,
}

fn blow(world: &mut World, dt: f32) {
    world.resource_mut::<Terrain>().wind += dt;
}

/// Two a frame, of which some 120 are in flight.
fn shoot(world: &mut World, _: f32) -> Result {
    for _ in 0..2 {
        let at = Vec3::new(world.random().value() * 300.0, 3.0, world.random().value() * 300.0);
        let bullet = world.build_entity().name("Bullet").position(at).spawn()?;
        world.add_tag(bullet, "bullet")?;
        world.add(bullet, SphereCollider { radius: 0.1, ..Default::default() })?;
        world.add(bullet, Rigidbody { gravity_scale: 0.0, ..Default::default() })?;
        world.set_velocity(bullet, world.random().direction().with_y(0.0) * 20.0)?;
        world.destroy_in(bullet, 0.5 + world.random().value());
    }
    Ok(())
}

/// Walls on a grid, with 100 movers and 30 crates made in between them. `body` is a mover's type.
fn level(body: Option<&str>, has_sleepers: bool) -> String {
    let mut entities = Vec::new();
    let mut add = |name: &str, at: [f32; 3], mut components: Vec<serde_json::Value>| {
        let uid = format!("{name}-{}", entities.len());
        components.push(serde_json::json!({ "type": "bench/Renderer" }));
        for (number, component) in components.iter_mut().enumerate() {
            component["uid"] = format!("{uid}-{number}").into();
        }
        entities.push(serde_json::json!({
            "uid": uid, "name": name, "tags": [name], "transform": { "position": at },
            "components": components,
        }));
    };
    let of = |name, props| serde_json::json!({ "type": name, "props": props });
    let plain = |name| of(name, serde_json::json!({}));
    let rigid = |kind| of("ignifx/Rigidbody", serde_json::json!({ "bodyType": kind }));
    let floor = of("ignifx/BoxCollider", serde_json::json!({ "size": [700, 1, 700] }));
    add("Floor", [0.0, -0.5, 0.0], vec![floor]);
    for wall in 0..WALLS {
        let (x, z) = ((wall % 55) as f32 * 6.0, (wall / 55) as f32 * 6.0);
        let sleeper = has_sleepers.then(|| plain("bench/Sleeper"));
        add(
            "Wall",
            [x, 0.5, z],
            [plain("ignifx/BoxCollider")].into_iter().chain(sleeper).collect(),
        );
        if wall % 30 == 0 {
            let solid = body.into_iter().flat_map(|it| [rigid(it), plain("ignifx/BoxCollider")]);
            add("Mover", [x + 3.0, 0.5, z + 3.0], solid.chain([plain("bench/Mover")]).collect());
        } else if wall % 100 == 5 {
            add(
                "Crate",
                [x + 3.0, 0.5, z + 3.0],
                vec![rigid("dynamic"), plain("ignifx/BoxCollider")],
            );
        }
    }
    serde_json::json!({ "format": "ignifx.scene", "formatVersion": 1, "entities": entities })
        .to_string()
}

fn game(body: Option<&str>, has_sleepers: bool) -> AppBuilder {
    let text = level(body, has_sleepers);
    App::builder().strict().setup(|world| {
        world.load_scene(SceneSource::text("level", text))?;
        let look = world.assets().add(Look(0));
        for entity in Vec::from_iter(world.entities()) {
            let Some(renderer) = world.get_mut::<Renderer>(entity) else { continue };
            (renderer.mesh, renderer.materials) = (look.clone(), vec![look.clone()]);
        }
        Ok::<_, Error>(())
    })
}

fn with_terrain(game: AppBuilder) -> AppBuilder {
    let heights = (0..1 << 20).map(|it| it as f32).collect();
    let landmarks = (0..2_000).map(|it| (it, format!("Landmark {it}"))).collect();
    game.resource(Terrain { heights, landmarks, wind: 0.0 }).system(Phase::PostUpdate, blow)
}

/// Everything changes, so nothing can be shared.
fn swarm() -> AppBuilder {
    App::builder().strict().history_budget(1 << 30).setup(|world| {
        (0..10_000).try_for_each(|_| {
            let mover = world.spawn("Mover");
            world.add(mover, Mover::default()).map(drop)
        })
    })
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.step(DT).unwrap());
}

fn history(name: &str, target: f64, game: impl Fn() -> AppBuilder) {
    let [mut kept, mut copied] = [(); 2].map(|()| game().build().unwrap());
    [&mut kept, &mut copied].into_iter().for_each(|app| run(app, 200));
    kept.world_mut().keep_history(10.0);
    let bytes = measure(|| run(&mut kept, 900)).bytes_current as f64 / MIB;
    assert_eq!(kept.world().history_len(), 600);
    run(&mut copied, 900);
    assert_eq!(kept.state_hash().unwrap(), copied.state_hash().unwrap());

    let mut snapshots = VecDeque::new();
    let mut copy_frames = |frames| {
        for _ in 0..frames {
            run(&mut copied, 1);
            snapshots.push_back(copied.snapshot().unwrap());
            snapshots
                .pop_front_if(|oldest| oldest.frame() < Some(copied.time().frame_count() - 599));
        }
    };
    let whole = measure(|| copy_frames(600)).bytes_current as f64 / MIB;
    let verdict = if bytes <= target { "met" } else { "MISSED" };
    println!("{name}: {bytes:.1} MiB, of {whole:.0} in snapshots (target {target}: {verdict})");
    ratio(
        "  16 frames, against as many with a snapshot",
        1.0,
        || run(&mut kept, 16),
        || copy_frames(16),
    );
    let rewind = || {
        run(&mut kept, 16);
        time(|| (0..16).for_each(|_| assert_eq!(kept.rewind(1).unwrap(), 1)))
    };
    let restore =
        || time(|| snapshots.iter().rev().take(16).for_each(|it| copied.restore(it).unwrap()));
    ratio_of_parts("  16 rewinds, against as many restores", 3.0, rewind, restore);
}

/// A game of 100 entities, after `crowd` more have come and gone. One of those may stay.
fn after_peak(crowd: usize, one_stays: bool) -> App {
    let mut app = App::builder().strict().build().unwrap();
    let populate = |world: &mut World, rows: std::ops::Range<usize>| {
        Vec::from_iter(rows.map(|row| {
            let at = Vec3::new((row % 300) as f32, 0.0, (row / 300) as f32) * 4.0;
            let entity = world.build_entity().name("Extra").position(at).spawn().unwrap();
            world.add(entity, Sleeper::default()).unwrap();
            world.add(entity, SphereCollider::default()).unwrap();
            world.add(entity, Rigidbody { gravity_scale: 0.0, ..Default::default() }).unwrap();
            world.add_tag(entity, "extra").unwrap();
            let sway = tween!(Transform.local_position.y => 1.0, 1.0).forever().yoyo();
            world.tween(sway.on(entity)).unwrap();
            entity
        }))
    };
    populate(app.world_mut(), 0..100);
    let crowd = populate(app.world_mut(), 100..100 + crowd);
    run(&mut app, 3);
    crowd.iter().rev().skip(one_stays.into()).for_each(|&it| app.world_mut().destroy(it));
    run(&mut app, 3);
    app
}

fn peak(name: &str, one_stays: bool) {
    let mut apps = [after_peak(PEAK, one_stays), after_peak(one_stays.into(), one_stays)];
    println!("{name}, against the game that had none:");
    let mut compare = |what: &str, size: fn(&mut App) -> i64| {
        let [after, never] = apps.each_mut().map(size);
        println!("  {what}: {after} / {never} bytes = {:.2}", after as f64 / never as f64);
    };
    compare("a snapshot", |app| {
        let mut snapshot = None;
        measure(|| snapshot = app.snapshot().ok()).bytes_current
    });
    compare("a save", |app| app.save_to_bytes().unwrap().len() as i64);
    compare("a frame of the history", |app| {
        app.world_mut().keep_history(10.0);
        run(app, 2);
        measure(|| run(app, 60)).bytes_current / 60
    });
    let [after, never] = &mut apps;
    ratio("  `state_hash`", 1.5, || _ = after.state_hash(), || _ = never.state_hash());
}

/// A name, and what prints that row under it.
type Row<'a> = (&'a str, &'a dyn Fn(&str));

fn main() {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let bullets = |game: AppBuilder| game.system(Phase::PreUpdate, shoot);
    let rows: [Row; 9] = [
        ("movers", &|name| history(name, 64.0, || game(None, false))),
        ("kinematic", &|name| history(name, 64.0, || game(Some("kinematic"), false))),
        ("dynamic", &|name| history(name, 64.0, || game(Some("dynamic"), false))),
        ("bullets", &|name| history(name, 64.0, || bullets(game(None, false)))),
        ("terrain and sleepers", &|name| history(name, 64.0, || with_terrain(game(None, true)))),
        ("all at once", &|name| {
            history(name, 128.0, || bullets(with_terrain(game(Some("dynamic"), true))))
        }),
        ("swarm", &|name| history(name, 512.0, swarm)),
        ("after a peak", &|name| peak(name, false)),
        ("after a peak whose last entity stays", &|name| peak(name, true)),
    ];
    for (name, row) in rows {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            row(name);
        }
    }
}
