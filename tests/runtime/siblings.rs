//! Callbacks that are lent the components beside their script.

use ignifx::prelude::*;
use ignifx::{Code, ComponentType};
use ignifx_tests::{Log, run};

#[component]
struct Purse {
    #[field(default = 10)]
    coins: i32,
}

#[component(implements(Tax))]
struct Toll;

trait Tax {
    fn rate(&self) -> i32;
}

impl Tax for Toll {
    fn rate(&self) -> i32 {
        3
    }
}

#[script]
struct Earner {
    seconds: f32,
}

#[script]
impl Earner {
    fn start(&mut self, purse: &Purse) {
        self.seconds = purse.coins as f32;
    }

    fn update(
        &mut self,
        cx: &mut Ctx,
        purse: &mut Purse,
        dt: f32,
        tax: Option<&dyn Tax>,
    ) -> Result {
        purse.coins += 5 - tax.map_or(0, Tax::rate);
        self.seconds += dt;
        cx.require::<Transform>()?.local_position.x += 1.0;
        Ok(())
    }

    fn late_update(&mut self, transform: &mut Transform, purse: &Purse, _: Option<&mut Toll>) {
        transform.local_position.y = purse.coins as f32;
    }
}

fn with_earner(log: &Log) -> (App, Entity) {
    let mut app = log.failures().build().unwrap();
    let entity = app.world_mut().spawn("Earner");
    app.world_mut().add(entity, Earner::default()).unwrap();
    (app, entity)
}

#[test]
fn a_sibling_is_required_unless_it_is_optional() {
    let required: Vec<_> = ComponentType::of::<Earner>().requires().collect();
    assert_eq!(required, [ComponentType::of::<Purse>()]);
    let (app, entity) = with_earner(&Log::default());
    assert!(app.world().has::<Purse>(entity) && !app.world().has::<Toll>(entity));
}

#[test]
fn a_callback_has_its_siblings_and_the_world_at_once() {
    let log = Log::default();
    let (mut app, entity) = with_earner(&log);
    app.step(0.0625).unwrap();
    app.world_mut().add(entity, Toll).unwrap();
    app.step(0.0625).unwrap();
    assert_eq!(app.world().transform(entity).unwrap().local_position, Vec3::new(2.0, 17.0, 0.0));
    assert_eq!(app.world().get::<Earner>(entity).unwrap().seconds, 10.125);
    assert_eq!(log.take(), [""; 0]);
}

#[test]
fn a_sibling_that_is_gone_fails_the_callback() {
    let log = Log::default();
    let (mut app, entity) = with_earner(&log);
    run(&mut app, 1);
    let purse = app.world().find::<Purse>(entity).unwrap();
    app.world_mut().destroy_component(purse);
    run(&mut app, 2);
    let first = log.take().remove(0);
    assert!(first.contains("Earner::update") && first.contains("has no Purse"), "{first}");
}

#[script]
struct Bell {
    rung: Signal<()>,
    heard: u32,
}

#[script]
impl Bell {
    fn awake(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.rung, Self::on_rung);
    }

    fn on_rung(&mut self, _: &mut Ctx, (): &()) {
        self.heard += 1;
    }
}

#[script]
struct Ringer {
    panics: bool,
    seen: Vec<(u32, Code)>,
}

#[script]
impl Ringer {
    fn update(&mut self, cx: &mut Ctx, bell: &mut Bell) {
        bell.rung.emit(cx, ());
        self.seen.push((bell.heard, cx.require::<Bell>().err().unwrap().code()));
        assert!(!self.panics, "cracked");
    }
}

#[test]
fn a_lent_sibling_is_busy_and_gets_its_signals_when_the_callback_ends() {
    for panics in [false, true] {
        let log = Log::default();
        let mut app = log.failures().build().unwrap();
        let entity = app.world_mut().spawn("Tower");
        app.world_mut().add(entity, Ringer { panics, ..Default::default() }).unwrap();
        run(&mut app, 2);
        assert_eq!(
            app.world().get::<Ringer>(entity).unwrap().seen,
            [(0, Code::BUSY), (1, Code::BUSY)]
        );
        assert_eq!(app.world().get::<Bell>(entity).unwrap().heard, 2);
        assert_eq!(log.take_only(&["cracked"]).len(), if panics { 2 } else { 0 });
    }
}

#[script]
struct Siren {
    tripped: Signal<u32>,
    heard: u32,
    wails: u32,
}

#[script]
impl Siren {
    fn arm(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.tripped, Self::on_tripped);
        self.tripped.connect(cx, |this, _, times| this.heard += 10 * times);
        self.subscribe(cx, Self::on_tripped);
        self.connect(cx, &self.tripped, Self::on_tripped);
        self.disconnect(cx, &self.tripped, Self::on_tripped);
        self.start_coroutine(cx, Self::wail());
    }

    fn on_tripped(&mut self, _: &mut Ctx, times: &u32) {
        self.heard += times;
    }

    coroutine!(
        fn wail(&mut self) {
            for _ in 0..3 {
                self.wails += 1;
                yield;
            }
        }
    );
}

#[script]
struct Watchman;

#[script]
impl Watchman {
    fn start(&mut self, cx: &mut Ctx, siren: &mut Siren) {
        siren.arm(cx);
        siren.tripped.emit(cx, 1);
        cx.emit(100_u32);
        cx.destroy_self();
    }
}

#[test]
fn a_siblings_methods_connect_and_start_coroutines_for_the_sibling() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let entity = app.world_mut().spawn("Tower");
    app.world_mut().add(entity, Watchman).unwrap();
    run(&mut app, 5);
    let siren = app.world().get::<Siren>(entity).unwrap();
    assert_eq!((siren.heard, siren.wails), (111, 3));
    assert_eq!(log.take(), [""; 0]);
}

#[script]
struct Ledger {
    lines: Vec<(String, i32)>,
}

#[script]
impl Ledger {
    fn on_attach(&mut self, purse: Option<&Purse>) {
        self.lines.push(("attach".into(), purse.map_or(0, |it| it.coins)));
    }

    fn awake(&mut self) {
        self.lines.push(("awake".into(), 0));
    }

    fn on_enable(&mut self, purse: &Purse) {
        self.lines.push(("enable".into(), purse.coins));
    }

    fn on_disable(&mut self, purse: &mut Purse) {
        self.lines.push(("disable".into(), purse.coins));
    }
}

#[script]
struct Spender;

#[script]
impl Spender {
    fn update(&mut self, cx: &mut Ctx, purse: &mut Purse) -> Result {
        let entity = cx.entity();
        match purse.coins {
            10 => _ = cx.add(entity, Ledger::default())?,
            _ => cx.world_mut().set_active(entity, false)?,
        }
        purse.coins -= 1;
        Ok(())
    }
}

#[test]
fn a_lifecycle_callback_waits_for_a_sibling_that_is_busy() {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    let entity = app.world_mut().spawn("Shop");
    app.world_mut().add(entity, Spender).unwrap();
    run(&mut app, 3);
    let expected = [("attach", 9), ("awake", 0), ("enable", 9), ("disable", 8)];
    let ledger = app.world().get::<Ledger>(entity).unwrap();
    assert_eq!(ledger.lines, expected.map(|(line, coins)| (line.to_owned(), coins)));
    assert_eq!(log.take(), [""; 0]);
}
