//! The order of a frame, systems, resources and the app.

use ignifx::prelude::*;
use ignifx::{Extension, System};
use ignifx_tests::{DT, Log, code, run};

fn noting(log: &Log, line: &'static str) -> impl System {
    let log = log.clone();
    move |_: &mut World, _: f32| log.push(line)
}

#[test]
fn a_frame_runs_its_steps_in_order() {
    let log = Log::default();
    let mut app = App::builder()
        .system(Phase::PreRender, noting(&log, "PreRender"))
        .system(Phase::PostUpdate, noting(&log, "PostUpdate"))
        .system(Phase::Update, noting(&log, "Update 0"))
        .system(Phase::Update.order(-1), noting(&log, "Update -1"))
        .system(Phase::FixedUpdate, noting(&log, "FixedUpdate 0"))
        .system(Phase::FixedUpdate.order(-1), noting(&log, "FixedUpdate -1"))
        .system(Phase::PreUpdate, noting(&log, "PreUpdate"))
        .system(Phase::EndOfFrame, noting(&log, "EndOfFrame"))
        .build()
        .unwrap();
    log.probe("a").on("late_update", |cx| cx.destroy_entity()).spawn(app.world_mut());
    let deferred = log.clone();
    app.world_mut().defer(move |_| deferred.push("deferred"));
    log.take();
    run(&mut app, 1);
    #[rustfmt::skip]
    assert_eq!(log.take(), [
        "deferred", "EndOfFrame", "PreUpdate", "a.awake", "a.on_enable",
        "FixedUpdate -1", "a.fixed_update", "FixedUpdate 0", "a.start",
        "Update -1", "a.update", "Update 0", "PostUpdate", "a.late_update",
        "a.on_disable", "a.on_destroy", "a.on_detach", "PreRender",
    ]);
}

#[test]
fn phases_are_numbered_in_frame_order() {
    use Phase::*;
    let numbers =
        [EndOfFrame, PreUpdate, FixedUpdate, Update, PostUpdate, PreRender].map(|it| it as u8);
    assert_eq!(numbers, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn end_of_frame_opens_every_frame_with_the_previous_delta() {
    let log = Log::default();
    let seen = log.clone();
    let system =
        move |world: &mut World, dt: f32| seen.push(format!("{} {dt}", world.time().frame_count()));
    let mut app = App::builder().system(Phase::EndOfFrame, system).build().unwrap();
    app.step(0.05).unwrap();
    app.step(0.02).unwrap();
    assert_eq!(log.take(), ["0 0", "1 0.05"]);
}

#[test]
fn systems_run_by_order_then_by_registration() {
    let log = Log::default();
    let mut app = App::builder()
        .system(Phase::PostUpdate.order(5), noting(&log, "5"))
        .system(Phase::PostUpdate, noting(&log, "first 0"))
        .system(Phase::PostUpdate.order(-5), noting(&log, "-5"))
        .system(Phase::PostUpdate, noting(&log, "second 0"))
        .build()
        .unwrap();
    run(&mut app, 1);
    assert_eq!(log.take(), ["-5", "first 0", "second 0", "5"]);
}

#[test]
fn systems_get_their_phase_and_its_delta() {
    let log = Log::default();
    let seen = log.clone();
    let system =
        move |world: &mut World, dt: f32| seen.push(format!("{:?} {dt}", world.phase().unwrap()));
    let builder = App::builder().fixed_delta_time(0.04).time_scale(0.5);
    let builder = builder.system(Phase::FixedUpdate, system.clone()).system(Phase::Update, system);
    builder.build().unwrap().step(0.1).unwrap();
    assert_eq!(log.take(), ["FixedUpdate 0.04", "Update 0.05"]);
}

macro_rules! ordered_script {
    ($name:ident $id:literal $order:expr) => {
        #[script(type_id = $id, execution_order = $order)]
        struct $name {
            log: Log,
        }

        impl $name {
            fn note(&self, cx: &Ctx, what: &str) {
                self.log.push(format!("{}.{what}", cx.entity_name()));
            }

            fn spawn(world: &mut World, log: &Log, name: &str) -> Entity {
                let entity = world.spawn(name);
                world.add(entity, Self { log: log.clone() }).unwrap();
                entity
            }
        }

        ignifx_tests::noting!(#[script] $name: awake on_enable start fixed_update update late_update);
    };
}
ordered_script!(Early "order/Early" -10);
ordered_script!(Zebra "order/Zebra" 0);
ordered_script!(Ant "order/Ant" 0);

#[test]
fn every_pass_goes_by_execution_order_then_creation() {
    let (mut app, log) = (App::headless(), Log::default());
    Zebra::spawn(app.world_mut(), &log, "z1");
    Ant::spawn(app.world_mut(), &log, "a");
    Early::spawn(app.world_mut(), &log, "early");
    Zebra::spawn(app.world_mut(), &log, "z2");
    run(&mut app, 1);
    let callbacks = ["awake", "on_enable", "fixed_update", "start", "update", "late_update"];
    let expected =
        callbacks.map(|it| ["early", "z1", "a", "z2"].map(|name| format!("{name}.{it}")));
    assert_eq!(log.take(), expected.as_flattened());
}

#[test]
fn grouped_by_type_ties_go_by_type_id() {
    let (mut app, log) = (App::builder().group_scripts_by_type().build().unwrap(), Log::default());
    Zebra::spawn(app.world_mut(), &log, "z1");
    Ant::spawn(app.world_mut(), &log, "a1");
    Zebra::spawn(app.world_mut(), &log, "z2");
    Early::spawn(app.world_mut(), &log, "early");
    Ant::spawn(app.world_mut(), &log, "a2");
    run(&mut app, 1);
    let expected = ["start", "update"]
        .map(|it| ["early", "a1", "a2", "z1", "z2"].map(|name| format!("{name}.{it}")));
    assert_eq!(log.take_only(&[".start", ".update"]), expected.as_flattened());
}

#[test]
fn script_order_survives_heavy_turnover() {
    let (mut app, log) = (App::headless(), Log::default());
    let random = ignifx::Random::new(7);
    let mut living: Vec<(i32, String, Entity)> = Vec::new();
    for frame in 0..60 {
        for index in 0..random.range(0..120) {
            let name = format!("{frame}-{index}");
            type Spawn = fn(&mut World, &Log, &str) -> Entity;
            let (order, spawn): (i32, Spawn) = match random.range(0..5) {
                0 => (-10, Early::spawn),
                1 => (0, Ant::spawn),
                _ => (0, Zebra::spawn),
            };
            living.push((order, format!("{name}.update"), spawn(app.world_mut(), &log, &name)));
        }
        living.retain(|&(_, _, entity)| {
            let stays = random.chance(0.92);
            if !stays {
                app.world_mut().destroy(entity);
            }
            stays
        });
        run(&mut app, 1);
        living.sort_by_key(|&(order, ..)| order);
        let expected: Vec<_> = living.iter().map(|(_, line, _)| line.clone()).collect();
        assert_eq!(log.take_only(&[".update"]), expected, "frame {frame}");
    }
}

#[script]
struct Idle;

#[script]
impl Idle {
    fn start(&self) {}
}

#[test]
fn the_bitmask_says_which_callbacks_are_written_and_only_those_are_scheduled() {
    assert_eq!(Idle::CALLBACKS, Callbacks::START);
    assert!(Ant::CALLBACKS.contains(Callbacks::UPDATE | Callbacks::LATE_UPDATE));
    let mut app = App::headless();
    let entity = Ant::spawn(app.world_mut(), &Log::default(), "a");
    app.world_mut().add(entity, Idle).unwrap();
    run(&mut app, 1);
    assert_eq!(app.world().frame_stats().scripts_updated, 1);
}

struct Lifetime(Log, &'static str);

impl System for Lifetime {
    fn run(&mut self, _: &mut World, _: f32) -> Result {
        Ok(())
    }

    fn on_init(&mut self, _: &mut World) -> Result {
        self.0.push(format!("{}.init", self.1));
        Ok(())
    }

    fn on_destroy(&mut self, world: &mut World) -> Result {
        self.0.push(format!("{}.destroy with {} entities", self.1, world.entity_count()));
        Ok(())
    }
}

impl Drop for Lifetime {
    fn drop(&mut self) {
        self.0.push(format!("{}.drop", self.1));
    }
}

#[test]
fn systems_are_told_once_of_the_world_and_of_its_end() {
    let log = Log::default();
    let builder = App::builder().system(Phase::PreRender, Lifetime(log.clone(), "a"));
    let mut app = builder.system(Phase::Update, Lifetime(log.clone(), "b")).build().unwrap();
    app.world_mut().spawn("Thing");
    run(&mut app, 2);
    assert_eq!(log.take(), ["a.init", "b.init"]);
    app.shut_down().unwrap();
    assert_eq!(
        log.take(),
        ["b.destroy with 0 entities", "a.destroy with 0 entities", "b.drop", "a.drop"]
    );
}

#[test]
fn each_frame_publishes_what_it_did() {
    let (mut app, log) = (App::headless(), Log::default());
    let (doomed, _) = log.spawn(app.world_mut(), "doomed");
    app.world_mut().build_entity().parent(doomed).spawn().unwrap();
    log.spawn(app.world_mut(), "survivor");
    run(&mut app, 1);
    app.world_mut().destroy(doomed);
    app.step(0.25).unwrap();
    let stats = app.world().frame_stats();
    assert_eq!(
        (stats.frame, stats.fixed_steps, stats.scripts_updated, stats.entities_destroyed),
        (2, 6, 1, 2)
    );
    assert_eq!((stats.raw_ms, stats.dropped_ms.round()), (250.0, 150.0));
}

#[script]
struct Wanderer;

#[script]
impl Wanderer {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.rotate(cx.random().direction() * 90.0 * dt);
        cx.translate(Vec3::Z * dt);
    }
}

fn wandering(seed: u64) -> (App, Entity) {
    let mut app = App::builder().seed(seed).build().unwrap();
    let world = app.world_mut();
    let parent = world.spawn("Parent");
    let child = world.build_entity().parent(parent).position(Vec3::X).spawn().unwrap();
    world.add(parent, Wanderer).unwrap();
    world.add(child, Wanderer).unwrap();
    (app, child)
}

#[test]
fn apps_share_nothing_and_one_seed_gives_one_game() {
    let mut apps = [wandering(1), wandering(1), wandering(2)];
    for _ in 0..200 {
        apps.iter_mut().for_each(|(app, _)| app.step(DT).unwrap());
        // Looking must change nothing.
        apps[0].0.world().pose(apps[0].1).unwrap();
    }
    let [first, second, other] = apps.map(|(app, child)| {
        let matrix = app.world().pose(child).unwrap().matrix();
        (matrix.to_cols_array().map(f32::to_bits), app.world().uid(child))
    });
    assert_eq!(first, second);
    assert!(first.0 != other.0 && first.1 != other.1);
}

#[test]
fn random_draws_stay_in_their_ranges() {
    let random = ignifx::Random::new(3);
    let mut faces = [0; 6];
    for _ in 0..6000 {
        faces[random.range(1..=6_usize) - 1] += 1;
        assert!((-2.0..3.0).contains(&random.range(-2.0..3.0_f32)));
        assert!((random.direction().length() - 1.0).abs() < 1e-5);
    }
    assert!(faces.iter().all(|count| (850..1150).contains(count)), "{faces:?}");
    assert_eq!(
        (random.range(5..5), random.range(1.0..1.0), random.pick::<u8>(&[])),
        (5, 1.0, None)
    );
    assert!(random.range(f32::MIN..=f32::MAX).is_finite());
    let mut cards: Vec<u32> = (0..20).collect();
    random.shuffle(&mut cards);
    assert!(!cards.is_sorted());
    cards.sort_unstable();
    assert!(cards.into_iter().eq(0..20));
}

#[resource(type_id = "frame/Score")]
struct Score {
    #[field(default = 10, min = 0)]
    points: i32,
}

struct Scoring;

impl Extension for Scoring {
    fn build(self, app: AppBuilder) -> AppBuilder {
        app.system(Phase::Update, |world: &mut World, _: f32| {
            world.resource_mut::<Score>().points += 1
        })
    }
}

#[test]
fn an_extension_is_added_once_and_resources_start_at_their_defaults() {
    let mut app = App::builder().extension(Scoring).extension(Scoring).build().unwrap();
    run(&mut app, 3);
    assert_eq!(app.world().resource::<Score>().points, 13);
    assert_eq!(App::headless().world().resource::<Score>().points, 10);
}

#[test]
fn a_resource_is_checked_against_its_schema_and_reachable_by_name() {
    assert_eq!(code(App::builder().resource(Score { points: -1 }).build()), 606);
    let mut app = App::headless();
    let score = app.world_mut().reflect_resource_mut("frame/Score").unwrap();
    score.set_field("points", 4.into()).unwrap();
    assert_eq!(app.world().resource::<Score>().points, 4);
}

#[test]
fn deferred_work_opens_the_next_frame_and_what_it_defers_waits_another() {
    let (mut app, log) = (App::headless(), Log::default());
    let outer = log.clone();
    let probe = log.probe("a").once("update", move |cx| {
        cx.defer(move |world| {
            outer.push(format!("outer after frame {}", world.time().frame_count()));
            world.defer(move |world| {
                outer.push(format!("inner after frame {}", world.time().frame_count()))
            });
        });
    });
    probe.spawn(app.world_mut());
    run(&mut app, 4);
    assert_eq!(log.take_only(&["1", "2", "3"]), ["outer after frame 1", "inner after frame 2"]);
}

#[test]
fn a_random_number_takes_its_type_from_the_arithmetic_around_it() {
    let (one, other, scale) = (ignifx::Random::new(3), ignifx::Random::new(3), 2.0_f32);
    let scaled = one.range(-1.0..1.0) * scale;
    assert_eq!(Vec2::splat(scaled).x, other.range(-1.0..1.0_f32) * scale);
}
