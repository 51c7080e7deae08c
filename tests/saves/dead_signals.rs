//! A wait for a signal whose emitter is gone ends in the same frame, however the game got there.

use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx::snapshot::LoadPolicy;
use ignifx::{Code, Error, Source};
use ignifx_tests::{Log, run};

use crate::continues_exactly;
use crate::fixture::{each_version, folder};

#[component(type_id = "saves/Beacon")]
struct Beacon {
    lit: Signal<u8>,
}

#[script(type_id = "saves/Lookout")]
struct Lookout {
    beacons: Vec<Entity>,
    watches: Vec<CoroutineHandle>,
    /// The frame in which each watch was found to be done.
    ends: Vec<u64>,
}

fn lit(world: &World, beacon: Entity) -> &Signal<u8> {
    &world.get::<Beacon>(beacon).unwrap().lit
}

#[script]
impl Lookout {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.beacons = vec![cx.spawn("near"), cx.spawn("far")];
        let (near, far) = (self.beacons[0], self.beacons[1]);
        cx.add(near, Beacon::default())?;
        cx.add(far, Beacon::default())?;
        let [own, also, other] = [near, near, far].map(|beacon| lit(cx, beacon).clone());
        self.watches = vec![
            self.start_coroutine(cx, Self::watch(far)),
            self.start_coroutine(cx, Self::watch_about(near)),
            self.start_coroutine(cx, Self::watch_clone(own)),
            self.start_coroutine(cx, Self::watch_either(also, other)),
        ];
        self.ends = vec![0; 4];
        Ok(())
    }

    fn late_update(&mut self, cx: &mut Ctx) {
        let frame = cx.time().frame_count();
        match frame {
            2 => cx.destroy(self.beacons[0]),
            4 => cx.destroy(self.beacons[1]),
            _ => {}
        }
        for (watch, end) in self.watches.iter().zip(&mut self.ends) {
            if *end == 0 && watch.is_done(cx) {
                *end = frame;
            }
        }
    }

    coroutine!(
        fn watch(cx: &mut Ctx, beacon: Entity) {
            yield lit(cx, beacon).next();
        }
    );

    coroutine!(
        fn watch_about(beacon: Entity) {
            yield Source::<u8>::about(beacon).next();
        }
    );

    coroutine!(
        fn watch_clone(signal: Signal<u8>) {
            yield signal.next();
        }
    );

    coroutine!(
        fn watch_either(a: Signal<u8>, b: Signal<u8>) {
            yield first_of((a.next(), b.next()));
        }
    );
}

const ENDS: [u64; 4] = [5, 3, 5, 5];

pub fn game(builder: AppBuilder) -> AppBuilder {
    builder.setup(|world| {
        let tower = world.spawn("Tower");
        world.add(tower, Lookout::default()).map(drop)
    })
}

fn ends(app: &App) -> &[u64] {
    &app.world().single::<Lookout>().unwrap().ends
}

#[test]
fn it_is_the_same_frame_with_snapshots_and_after_a_restore_or_a_load() {
    let mut plain = game(App::builder()).build().unwrap();
    run(&mut plain, 7);
    assert_eq!(ends(&plain), ENDS);
    assert_eq!(ends(&continues_exactly(|| game(App::builder()), 7)), ENDS);
    // Each capture then falls between the destroying and its flush.
    let late = |world: &mut World, _| match world.time().frame_count() {
        1 => world.destroy(world.find_by_name("near").unwrap()),
        3 => world.destroy(world.find_by_name("far").unwrap()),
        _ => {}
    };
    assert_eq!(
        ends(&continues_exactly(|| game(App::builder()).system(Phase::PreRender, late), 7)),
        ENDS
    );
}

#[test]
fn it_is_the_same_frame_after_a_hot_reload_of_the_emitter() {
    #[component(type_id = "saves/Beacon", register = false)]
    struct NextBeacon {
        lit: Signal<u8>,
    }
    for frames in 1..6 {
        let mut app = game(App::builder()).build().unwrap();
        run(&mut app, frames);
        app.world_mut().replace_types([ignifx::ComponentType::of::<NextBeacon>()]).unwrap();
        run(&mut app, 7 - frames);
        assert_eq!(ends(&app), ENDS);
    }
}

#[test]
fn it_is_the_same_frame_after_a_rewind_through_a_live_or_a_loaded_history() {
    let build = || game(App::builder()).keep_history(9.0).build().unwrap();
    let mut app = build();
    run(&mut app, 7);
    assert_eq!(ends(&app), ENDS);
    let (hash, bytes) = (app.state_hash().unwrap(), app.save_to_bytes().unwrap());
    for frames in 1..7 {
        let mut loaded = build();
        loaded.load_from_bytes(&bytes, LoadPolicy::default()).unwrap();
        for app in [&mut app, &mut loaded] {
            app.rewind(frames as usize).unwrap();
            run(app, frames);
            assert_eq!((ends(app), frames), (&ENDS[..], frames));
            assert_eq!(app.state_hash().unwrap(), hash);
        }
    }
}

#[test]
fn it_is_the_same_frame_in_a_replay_from_any_frame() {
    for start in 0..6 {
        let mut app = game(App::builder()).build().unwrap();
        run(&mut app, start);
        app.start_recording(Checks::default()).unwrap();
        run(&mut app, 7 - start);
        let recording = app.stop_recording().unwrap();
        let mut again = game(App::builder()).replay(recording).build().unwrap();
        again.finish_replay().unwrap();
        assert_eq!(ends(&again), ENDS);
    }
}

#[test]
fn the_waiters_that_the_first_release_left_asleep_load_and_are_stopped() {
    // It was saved after seven frames, with all four still waiting.
    let log = Log::default();
    let mut app = game(log.failures()).build().unwrap();
    let save = loaded("dead-signals");
    assert_eq!(app.load_from_bytes(&save, LoadPolicy::default()).unwrap().changes, []);
    assert_eq!(app.world().running_coroutines().count(), 4);
    run(&mut app, 2);
    assert_eq!(ends(&app), [9, 8, 9, 9]);
    let lines = log.take();
    assert!(lines.len() == 4 && lines.iter().all(|it| it.starts_with("IGX-2224")), "{lines:?}");
}

#[test]
fn it_is_the_same_frame_for_waiters_that_hold_one_anothers_signals() {
    #[script(type_id = "saves/Keeper")]
    struct Keeper {
        lit: [Signal<u8>; 2],
        /// How many were running in each frame.
        running: Vec<usize>,
    }

    #[script]
    impl Keeper {
        fn start(&mut self, cx: &mut Ctx) {
            let [a, b] = self.lit.clone();
            self.start_coroutine(cx, Self::watch([a.clone(), b.clone()]));
            self.start_coroutine(cx, Self::watch([b, a]));
        }

        fn late_update(&mut self, cx: &mut Ctx) {
            self.running.push(cx.running_coroutines().count());
            if let frame @ (2 | 4) = self.running.len() {
                self.lit[frame / 4] = Signal::new();
            }
        }

        coroutine!(
            fn watch(signals: [Signal<u8>; 2]) {
                yield all_of((signals[0].next(), Source::<u8>::event().next()));
            }
        );
    }

    let game = || {
        App::builder().setup(|world| {
            let tower = world.spawn("Tower");
            world.add(tower, Keeper::default()).map(drop)
        })
    };
    let app = continues_exactly(game, 6);
    assert_eq!(app.world().single::<Keeper>().unwrap().running, [2, 2, 2, 2, 0, 0]);
}

fn loaded(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(format!("{name}-1.save"))).unwrap()
}

coroutine!(
    fn stumble() -> Result<u8> {
        yield;
        Err(Error::new(Code::new(9001), "a loose stone"))
    }
);

coroutine!(
    fn climb() {
        let (_, ()) = yield all_of((stumble(), wait_seconds(0.1)));
    }
);

#[test]
fn an_error_that_all_of_holds_is_reported_by_the_loaded_game() {
    let mut app = App::headless();
    app.coroutines().start(climb());
    run(&mut app, 2);
    for save in each_version("failed-member", &app.save_to_bytes().unwrap()) {
        let log = Log::default();
        let mut loaded = log.failures().build().unwrap();
        assert_eq!(loaded.load_from_bytes(&save, LoadPolicy::default()).unwrap().changes, []);
        run(&mut loaded, 9);
        assert_eq!(log.take(), ["IGX-9001: stumble failed: a loose stone"]);
    }
}
