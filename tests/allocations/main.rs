//! A steady frame allocates nothing. This binary has its own, counting allocator.

mod coroutines;
#[allow(dead_code)]
#[path = "../saves/fixture.rs"]
mod fixture;
#[allow(dead_code)]
#[path = "../saves/forging.rs"]
mod forging;
mod loading;

use allocation_counter::measure;
use ignifx::prelude::*;
use ignifx_tests::run;

#[resource]
struct Beats {
    count: u32,
}

struct Beat;

#[component]
struct Health {
    hurt: Signal<i32>,
}

#[script(requires(Health))]
struct Busybody {
    #[field]
    leader: EntityRef,
    hits: i32,
}

#[script]
impl Busybody {
    fn awake(&mut self, cx: &mut Ctx) {
        self.connect(cx, &cx.get::<Health>().unwrap().hurt, |this, _, amount| this.hits += amount);
    }

    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.translate(cx.random().direction() * dt);
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        cx.look_at(cx.world_position(self.leader)?);
        let others = cx.others::<Busybody>().count();
        cx.call::<Drummer>(self.leader, |drummer, _| drummer.audience = others)
    }

    fn late_update(&mut self, cx: &mut Ctx) {
        cx.emit(Beat);
    }
}

#[script]
struct Drummer {
    audience: usize,
    follower: Option<Entity>,
}

#[script]
impl Drummer {
    fn start(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, |_, cx, _: &Beat| cx.resource_mut::<Beats>().count += 1);
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        let hurt = cx.world_mut().require::<Health>(self.follower)?.hurt.clone();
        hurt.emit(cx, 1);
        cx.set_active(self.follower, false)?;
        cx.set_active(self.follower, true)
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let system =
        |world: &mut World, _: f32| world.query_mut::<Busybody>().for_each(|(_, it)| it.hits += 1);
    let mut app = App::builder().strict().system(Phase::PostUpdate, system).build().unwrap();
    let world = app.world_mut();
    let leader = world.spawn("Leader");
    let followers = [(); 50].map(|()| world.build_entity().parent(leader).spawn().unwrap());
    for follower in followers {
        world.add(follower, Busybody { leader: leader.into(), hits: 0 }).unwrap();
    }
    world.add(leader, Drummer { audience: 0, follower: Some(followers[0]) }).unwrap();
    assert!(measure(|| run(&mut app, 3)).count_total > 0, "the counter counts");

    assert_eq!(measure(|| run(&mut app, 100)).count_total, 0);
    assert_eq!(app.world().resource::<Beats>().count, 50 * 103);
}

#[script]
struct Spark;

#[script]
impl Spark {
    fn update(&mut self, cx: &mut Ctx) -> Result {
        cx.destroy_entity();
        let next = cx.spawn("Spark");
        cx.add(next, Spark).map(drop)
    }
}

#[test]
fn steady_turnover_allocates_nothing() {
    let mut app = App::builder().strict().build().unwrap();
    for _ in 0..100 {
        let spark = app.world_mut().spawn("Spark");
        app.world_mut().add(spark, Spark).unwrap();
    }
    run(&mut app, 10);
    assert_eq!(measure(|| run(&mut app, 100)).count_total, 0);
    assert_eq!(app.world().frame_stats().entities_destroyed, 100);
}

#[test]
fn running_tweens_a_driver_and_loaded_assets_allocate_nothing() {
    #[asset]
    struct Palette;

    struct Endless;

    impl FrameDriver for Endless {
        const NAME: &str = "endless";

        fn has_work(_: &World) -> bool {
            true
        }

        fn step(_: &mut World, _: f32) -> Result {
            Ok(())
        }
    }

    let mut app = App::headless();
    let world = app.world_mut();
    let (entity, _palette) = (world.spawn("Bob"), world.assets().add(Palette));
    let bob = tween!(Transform.local_position.y => 1.0, 0.1).on(entity).forever().yoyo();
    world.tween(bob.clone().delay(0.5)).unwrap();
    world.tween(bob.ease_with(f32::sqrt)).unwrap();
    Endless::ensure(world);
    run(&mut app, 2);
    assert_eq!(measure(|| run(&mut app, 60)).count_total, 0);
}

#[test]
fn indexed_look_ups_amid_turnover_allocate_nothing() {
    let system = |world: &mut World, _: f32| {
        let marker = world.find_by_name("Marker").unwrap();
        world.set_sibling_index(marker, 80).unwrap();
        assert_eq!(world.sibling_index(marker), Some(80));
        world.stop_tweens_of(marker);
    };
    let mut app = App::builder().strict().system(Phase::PostUpdate, system).build().unwrap();
    app.world_mut().spawn("Marker");
    for _ in 0..100 {
        let spark = app.world_mut().spawn("Spark");
        app.world_mut().add(spark, Spark).unwrap();
    }
    run(&mut app, 10);
    assert_eq!(measure(|| run(&mut app, 100)).count_total, 0);
}
