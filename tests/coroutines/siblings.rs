//! Coroutines that are lent the components beside their script.

use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use crate::saving::exactly::continues_exactly;

#[component]
struct Health {
    #[field(default = 10)]
    points: i32,
}

#[component]
struct Shield {
    blocked: u32,
}

#[script]
struct Poison {
    /// The health after each tick, and the frame.
    ticks: Vec<(i32, u64)>,
}

#[script]
impl Poison {
    fn start(&mut self, cx: &mut Ctx, health: &mut Health) {
        self.start_coroutine(cx, self.course(cx, health, 2));
        health.points += 100;
    }

    coroutine!(
        fn course(&mut self, cx: &mut Ctx, health: &mut Health, doses: u32) {
            for _ in 0..doses {
                yield self.tick(cx, health);
            }
            yield wait_until(|| health.points > 500);
            health.points = 0;
        }

        fn tick(&mut self, cx: &mut Ctx, health: &mut Health, shield: Option<&mut Shield>) -> i32 {
            match shield {
                Some(shield) => shield.blocked += 1,
                None => health.points -= 3,
            }
            self.ticks.push((health.points, cx.time().frame_count()));
            yield;
            health.points
        }
    );
}

fn poisoned(builder: AppBuilder) -> AppBuilder {
    builder.setup(|world| {
        let entity = world.spawn("Hero");
        world.add(entity, Poison::default()).map(drop)
    })
}

#[test]
fn one_that_is_started_while_its_sibling_is_lent_begins_at_the_next_resume_point() {
    let app = continues_exactly(|| poisoned(App::builder().strict()), 5);
    assert_eq!(app.world().single::<Poison>().unwrap().ticks, [(107, 1), (104, 2)]);
}

#[test]
fn siblings_are_lent_afresh_after_each_yield_and_to_conditions() {
    let mut app = poisoned(App::builder().strict()).build().unwrap();
    run(&mut app, 1);
    let hero = app.world().single_entity::<Poison>().unwrap();
    app.world_mut().add(hero, Shield::default()).unwrap();
    run(&mut app, 4);
    assert_eq!(app.world().single::<Shield>().unwrap().blocked, 1);
    assert_eq!(app.world().single::<Health>().unwrap().points, 107);
    app.world_mut().single_mut::<Health>().unwrap().points = 501;
    run(&mut app, 1);
    assert_eq!(app.world().single::<Health>().unwrap().points, 0);
}

#[test]
fn a_sibling_that_goes_fails_the_coroutine_at_a_yield_or_a_condition() {
    for frames in [1, 4] {
        let log = Log::default();
        let mut app = poisoned(log.failures()).build().unwrap();
        run(&mut app, frames);
        let hero = app.world().single_entity::<Poison>().unwrap();
        let health = app.world().find::<Health>(hero).unwrap();
        app.world_mut().destroy_component(health);
        run(&mut app, 4);
        let [failure] = &log.take()[..] else { panic!("one failure after {frames} frames") };
        assert!(failure.contains("IGX-0201") && failure.contains("has no Health"), "{failure}");
        assert_eq!(app.world().running_coroutines().count(), 0);
    }
}

coroutine!(
    fn heal(cx: &mut Ctx, health: &mut Health, points: i32) -> Result {
        yield rise(2.0);
        health.points += points;
        cx.require::<Shield>()?;
        Ok(())
    }

    fn rise(transform: &mut Transform, height: f32) {
        yield;
        transform.local_position.y += height;
    }
);

#[test]
fn a_coroutine_for_any_script_can_take_siblings_or_its_transform() {
    let log = Log::default();
    let mut app = poisoned(log.failures()).build().unwrap();
    run(&mut app, 3);
    let hero = app.world().single_entity::<Poison>().unwrap();
    let poison = app.world().find::<Poison>(hero).unwrap();
    app.coroutines().start_on(poison, heal(6)).unwrap();
    run(&mut app, 1);
    assert_eq!(app.world().single::<Health>().unwrap().points, 110);
    assert_eq!(app.world().transform(hero).unwrap().local_position.y, 2.0);
    assert!(log.take()[0].contains("has no Shield"));
}

#[derive(Capture, Clone)]
struct Limit(i32);

/// Watches its health, which it takes in each of the ways that a call can say so.
#[script]
struct Alarm {
    seen: Vec<i32>,
}

#[script]
impl Alarm {
    fn start(&mut self, cx: &mut Ctx, health: &Health) {
        self.start_coroutine(cx, self.watch(cx, health, &Limit(8)));
        self.start_coroutine(cx, Self::note_later());
    }

    fn update(&mut self, health: &mut Health) {
        health.points -= 1;
    }

    coroutine!(
        fn watch(&mut self, cx: &mut Ctx, health: &Health, limit: &Limit) {
            yield self.below(limit, health);
            self.seen.push(health.points);
        }

        fn below(&self, limit: &Limit, health: &Health) {
            yield wait_until(|| health.points < limit.0);
        }

        fn note_later(&mut self, health: Option<&Health>) {
            yield self.below(&Limit(6));
            self.seen.extend(health.map(|it| it.points));
        }
    );
}

#[test]
fn a_shared_reference_that_no_call_gives_a_value_is_a_sibling() {
    let game = || {
        App::builder().strict().setup(|world| {
            let entity = world.spawn("Hero");
            world.add(entity, Alarm::default()).map(drop)
        })
    };
    assert_eq!(continues_exactly(game, 7).world().single::<Alarm>().unwrap().seen, [7, 5]);
}

#[component]
#[derive(Capture, Clone)]
struct Purse {
    coins: i32,
}

#[script]
struct Thief {
    seen: Vec<i32>,
}

#[script]
impl Thief {
    fn start(&mut self, cx: &mut Ctx, purse: &mut Purse) {
        self.start_coroutine(cx, self.eye(&Purse { coins: 50 }, cx.transform()));
        self.start_coroutine(cx, self.eye(purse, cx.transform()));
        purse.coins += 1;
    }

    coroutine!(
        fn eye(&mut self, purse: &Purse, from: &Transform) {
            yield self.count(purse, from);
        }

        fn count(&mut self, purse: &Purse, from: &Transform) {
            yield;
            assert_eq!(from.local_scale, Vec3::ONE);
            self.seen.push(purse.coins);
        }
    );
}

#[test]
fn a_shared_reference_that_some_call_gives_a_value_is_an_argument() {
    let game = || {
        App::builder().strict().setup(|world| {
            let entity = world.spawn("Thief");
            world.add(entity, Thief::default()).map(drop)
        })
    };
    assert_eq!(continues_exactly(game, 3).world().single::<Thief>().unwrap().seen, [50, 0]);
}
