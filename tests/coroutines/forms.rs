//! The ways to declare a coroutine.

use ignifx::prelude::*;
use ignifx_tests::run;

use crate::stage::{Actor, Counter, Farewell, Stage};

#[component]
struct Health {
    #[field(default = 100, min = 0)]
    hit_points: i32,
}

#[script(requires(Health))]
struct Mover {
    #[field(default = 5.0)]
    speed: f32,
    travelled: f32,
}

#[script]
impl Mover {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::hop(2.0));
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().translate(Vec3::Z * self.speed * dt);
        self.travelled += self.speed * dt;
    }

    coroutine!(
        fn hop(&mut self, cx: &mut Ctx, height: f32) {
            yield wait_seconds(0.5);
            cx.transform_mut().local_position.y += height;
            yield;
            yield wait_until(|| self.travelled > 10.0);
            if let Some(health) = cx.get_mut::<Health>() {
                health.hit_points -= 1;
            }
        }
    );
}

#[test]
fn a_method_gets_its_script_and_context_afresh_after_each_yield() {
    let mut app = App::headless();
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().add(hero, Mover { speed: 2.0, ..Default::default() }).unwrap();
    run(&mut app, 600);
    assert_eq!(app.world().get::<Health>(hero).unwrap().hit_points, 99);
    assert_eq!(app.world().transform(hero).unwrap().local_position.y, 2.0);
}

coroutine!(
    fn rise(cx: &mut Ctx, height: f32) {
        yield pause(1);
        let transform = cx.transform_mut();
        transform.local_position.y += height;
        yield;
    }
);

coroutine!(
    fn pause(mut frames: u32) {
        while frames > 0 {
            frames -= 1;
            yield;
        }
    }
);

coroutine!(
    fn spawn_later(world: &mut World, name: impl Into<String> + 'static) {
        yield pause(2);
        world.spawn(name.into());
    }
);

#[test]
fn one_without_a_script_runs_on_any_and_one_without_a_context_on_the_app_too() {
    let mut stage = Stage::new();
    stage.start(rise(1.0));
    stage.start(coroutine!(|_: &mut Actor, _| {
        yield all_of((rise(2.0), spawn_later("From a script")));
    }));
    stage.coroutines().start(spawn_later(String::from("From the app")));
    stage.run(2);
    assert_eq!(stage.transform(stage.entity).unwrap().local_position.y, 3.0);
    assert!(
        stage.find_by_name("From a script").is_some()
            && stage.find_by_name("From the app").is_some()
    );
}

impl Counter {
    coroutine!(
        fn describe(&self) -> String {
            yield;
            assert!(self.count < 9, "{self:?}");
            format!("{self:?} {}", vec![self.count; 2].len())
        }
    );

    coroutine!(
        fn descend(&mut self, depth: u32) -> u32 {
            self.count += 1;
            yield;
            if depth == 0 { 0 } else { 1 + (yield Self::descend(depth - 1).boxed()) }
        }
    );

    fn report(log: ignifx_tests::Log) -> Coroutine<Self> {
        coroutine!(move |this, _| {
            let depth = yield Self::descend(2);
            let text = yield Self::describe();
            log.push(format!("{depth} {text} {}", this.count));
        })
        .boxed()
    }
}

#[test]
fn a_boxed_coroutine_can_recurse_and_self_can_be_formatted() {
    let mut stage = Stage::new();
    let (entity, log) = (stage.entity, stage.log.clone());
    let counter = stage.add(entity, Counter::default()).unwrap();
    stage.coroutines().start_on(counter, Counter::report(log)).unwrap();
    assert_eq!(stage.run(4), ["2 Counter { count: 3 } 2 3"]);
}

#[test]
fn arguments_may_be_patterns_and_are_dropped_last_first() {
    coroutine!(
        fn hold(
            (_left, _right): (Farewell, Farewell),
            _: Farewell,
            mut last: Farewell,
            spare: Farewell,
        ) {
            yield;
            last = spare;
            yield;
            drop(last);
        }
    );
    let mut stage = Stage::new();
    let [left, right, unnamed, last, spare] =
        ["a", "b", "c", "d", "e"].map(|name| Farewell(stage.log.clone(), name));
    let handle = stage.start(hold((left, right), unnamed, last, spare));
    assert_eq!(stage.run(1), ["d dropped"]);
    handle.stop(&mut stage);
    assert_eq!(stage.run(0), ["e dropped", "c dropped", "b dropped", "a dropped"]);
}

#[test]
fn a_declaration_can_come_from_another_macro() {
    macro_rules! doubling {
        ($name:ident, $value:expr) => {
            coroutine!(
                fn $name() -> i32 {
                    let factor = 2;
                    yield;
                    if factor > 0 { $value * factor } else { 0 }
                }
            );
        };
    }
    doubling!(six, 1 + 2);
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| this.say(cx, yield six())));
    assert_eq!(stage.run(1), ["6@1"]);
}

#[test]
fn a_long_coroutine_holds_one_wait_at_a_time_and_saves_at_each() {
    macro_rules! cutscene {
        ($name:ident: $($line:literal)*) => {
            coroutine!(fn $name(world: &mut World) {
                $(for _ in 0..1_u8 { world.spawn($line); yield wait_seconds(0.01); } yield;)*
            });
        };
    }
    macro_rules! pauses {
        ($name:ident: $($seconds:literal)*) => {
            coroutine!(fn $name() { $(yield wait_seconds($seconds); yield wait_seconds(1.0);)* });
        };
    }
    pauses!(short: 1.0);
    pauses!(long: 1. 2. 3. 4. 5. 6. 7. 8. 9. 1. 2. 3. 4. 5. 6. 7. 8. 9. 1. 2. 3. 4. 5. 6. 7. 8. 9. 1. 2. 3. 4. 5. 6. 7. 8. 9.);
    assert!(size_of_val(&long()) <= size_of_val(&short()) + 16);

    cutscene!(letters: "a" "b" "c" "d" "e" "f" "g" "h" "i" "j" "k" "l" "m" "n" "o" "p" "q" "r" "s" "t");
    let mut app = App::headless();
    let handle = app.coroutines().start(letters());
    for lines in 1..=20 {
        for _ in 0..2 {
            assert_eq!(app.world().entity_count(), lines);
            let bytes = app.save_to_bytes().unwrap();
            app.load_from_bytes(&bytes, ignifx::snapshot::LoadPolicy::default()).unwrap();
            app.step(0.02).unwrap();
        }
    }
    assert!(handle.is_done(app.world()));
}
