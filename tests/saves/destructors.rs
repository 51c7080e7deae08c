//! Destructors that panic, many at once, wherever the engine drops the game's values.

use std::cell::Cell;
use std::panic::resume_unwind;

use ignifx::capture::{Data, Loader, Saver};
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::{Log, code, logged, run};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Copy,
    Load,
    Default,
}

thread_local! {
    /// Whether every `Bomb` of this thread goes off, and how many have.
    static BLASTS: Cell<Option<usize>> = const { Cell::new(None) };
    /// What else panics, after so many calls that work.
    static FAULT: Cell<(Fault, u32)> = const { Cell::new((Fault::None, 0)) };
}

/// It skips the panic hook, which would print.
fn fail(message: &'static str) -> ! {
    resume_unwind(Box::new(message))
}

fn trip(here: Fault) -> Bomb {
    match FAULT.get() {
        (fault, 0) if fault == here => fail("faulty"),
        (fault, left) if fault == here => FAULT.set((fault, left - 1)),
        _ => {}
    }
    Bomb
}

#[derive(Clone)]
struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        if let Some(count) = BLASTS.get() {
            BLASTS.set(Some(count + 1));
            fail("boom");
        }
    }
}

impl Default for Bomb {
    fn default() -> Self {
        trip(Fault::Default)
    }
}

impl Capture for Bomb {
    fn copy(&self) -> Result<Self> {
        Ok(trip(Fault::Copy))
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        Ok(Data::Null)
    }

    fn load(_: &Data, _: &mut Loader) -> Result<Self> {
        Ok(trip(Fault::Load))
    }
}

#[script]
struct Mine {
    bomb: Bomb,
    tripped: Signal<Bomb>,
}

#[script]
impl Mine {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::lurk(Bomb));
        self.connect(cx, self.tripped.deferred(), Self::on_tripped);
    }

    fn update(&mut self, cx: &mut Ctx) {
        self.tripped.emit(cx, Bomb);
    }

    fn on_tripped(&mut self, _: &mut Ctx, _: &Bomb) {}

    coroutine!(
        fn lurk(_first: Bomb) {
            let _second = Bomb;
            yield all_of((Self::make(), Self::make(), wait_seconds(99.0)));
        }
    );

    coroutine!(
        fn make() -> Bomb {
            yield;
            Bomb
        }
    );
}

#[resource]
struct Arsenal(Bomb);

#[resource]
struct Depot(Bomb);

/// A game with a full history, whose bombs are live.
fn minefield(log: &Log) -> App {
    BLASTS.set(None);
    let mut app = log.failures().failure_limit(0).keep_history(0.05).build().unwrap();
    let world = app.world_mut();
    for _ in 0..3 {
        let mine = world.spawn("Mine");
        world.add(mine, Mine::default()).unwrap();
    }
    let _ = (world.resource::<Arsenal>(), world.resource::<Depot>());
    run(&mut app, 5);
    BLASTS.set(Some(0));
    app
}

/// Checks that some have gone off since the last call, and that each was reported.
#[track_caller]
fn each_is_reported(lines: &[String]) {
    let blasts = BLASTS.replace(Some(0)).unwrap();
    assert!(blasts > 1);
    assert_eq!(lines.iter().filter(|it| it.ends_with("panicked: boom")).count(), blasts);
}

#[test]
fn saving_loading_and_rewinding_succeed_and_report_each() {
    let log = Log::default();
    let mut app = minefield(&log);
    let hash = app.state_hash().unwrap();
    each_is_reported(&log.take());
    let (bytes, snapshot) = (app.save_to_bytes().unwrap(), app.snapshot().unwrap());
    each_is_reported(&log.take());
    let acts: [&dyn Fn(&mut App); 4] = [
        &|app| app.restore(&snapshot).unwrap(),
        &|app| assert_eq!(app.load_from_bytes(&bytes, LoadPolicy::default()).unwrap().changes, []),
        // Through the loaded history, and then through a live one, which is trimmed meanwhile.
        &|app| (app.rewind(2).unwrap(), run(app, 2)).1,
        &|app| _ = (run(app, 2), app.rewind(2).unwrap()),
    ];
    for act in acts {
        act(&mut app);
        assert_eq!(app.state_hash().unwrap(), hash);
        each_is_reported(&log.take());
    }
    each_is_reported(&logged(|| drop(snapshot)));
    app.shut_down().unwrap();
    each_is_reported(&log.take());
}

#[test]
fn a_copy_a_load_or_a_default_that_panics_among_them_fails_the_call_and_nothing_else() {
    let log = Log::default();
    let mut app = minefield(&log);
    let (hash, bytes) = (app.state_hash().unwrap(), app.save_to_bytes().unwrap());
    let snapshot = app.snapshot().unwrap();
    let load = |app: &mut App| app.load_from_bytes(&bytes, LoadPolicy::default()).map(drop);
    type Act<'a> = &'a dyn Fn(&mut App) -> Result;
    // The game holds 20 bombs, of which 5 are fields.
    let cases: [(Fault, u32, Act); 4] = [
        (Fault::Copy, 20, &|app| app.snapshot().map(drop)),
        (Fault::Copy, 20, &|app| app.restore(&snapshot)),
        (Fault::Load, 20, &load),
        (Fault::Default, 5, &load),
    ];
    for (fault, calls, act) in cases {
        for call in 0..calls {
            FAULT.set((fault, call));
            assert_eq!(code(act(&mut app)), 2001);
            FAULT.set((Fault::None, 0));
        }
        assert_eq!(app.state_hash().unwrap(), hash);
        each_is_reported(&log.take());
    }
}

#[test]
fn so_it_is_with_what_closures_hold_when_a_restore_or_the_teardown_drops_them() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let (snapshot, signal) = (app.snapshot().unwrap(), Signal::<()>::new());
    let arm = |world: &mut World| {
        for _ in 0..2 {
            let [a, b, c, d, e] = [Bomb, Bomb, Bomb, Bomb, Bomb];
            let holds = |_: &Bomb| {};
            world.defer(move |_| holds(&a));
            world.connect(signal.owned_by(world.find_by_name("Owner").unwrap()), move |_, ()| {
                holds(&b)
            });
            let tween = Tween::setter(0.0, 1.0, 9.0, move |_, _: f32| holds(&c));
            world.tween(tween.on_complete(move |_| holds(&d))).unwrap();
            world.coroutines().start(coroutine!(move || {
                yield wait_seconds(9.0);
                holds(&e);
            }));
        }
    };
    BLASTS.set(Some(0));
    app.world_mut().spawn("Owner");
    arm(app.world_mut());
    app.restore(&snapshot).unwrap();
    assert_eq!(BLASTS.get(), Some(10));
    each_is_reported(&log.take());
    app.world_mut().spawn("Owner");
    arm(app.world_mut());
    let lines = logged(|| drop(app));
    assert_eq!(BLASTS.get(), Some(10));
    each_is_reported(&lines);
}

#[test]
fn so_it_is_when_a_type_is_replaced() {
    #[component(type_id = "saves/Keg")]
    struct Keg(Bomb);
    #[component(type_id = "saves/Keg", register = false)]
    struct NextKeg(Bomb);

    let log = Log::default();
    let mut app = log.failures().keep_history(1.0).build().unwrap();
    let kegs = ["a", "b"].map(|name| app.world_mut().spawn(name));
    kegs.iter().for_each(|&keg| _ = app.world_mut().add(keg, Keg::default()).unwrap());
    run(&mut app, 2);
    BLASTS.set(Some(0));
    let next = [ignifx::ComponentType::of::<NextKeg>()];
    each_is_reported(&logged(|| _ = app.world_mut().replace_types(next).unwrap()));
    assert_eq!(app.world().query::<NextKeg>().count(), 2);
}

#[test]
fn so_it_is_with_a_value_that_a_coroutine_has_heard_but_not_yet_got() {
    coroutine!(
        fn hear(world: &mut World, signal: Signal<Bomb>) {
            std::mem::forget(yield signal.next());
            world.spawn("Heard");
        }
    );
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let signal = Signal::new();
    (0..2).for_each(|_| _ = app.coroutines().start(hear(signal.clone())));
    signal.emit(app.world_mut(), Bomb);
    BLASTS.set(Some(0));
    let bytes = app.save_to_bytes().unwrap();
    each_is_reported(&log.take());
    assert_eq!(app.load_from_bytes(&bytes, LoadPolicy::default()).unwrap().changes, []);
    each_is_reported(&log.take());
    run(&mut app, 1);
    assert!(app.world().find_by_name("Heard").is_some());
}
