//! What cannot be captured is named, and never left out in silence.

use std::cell::Cell;
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx_tests::{DT, Log, run};

fn with(component: impl Component) -> App {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, component).unwrap();
    app
}

#[track_caller]
fn refusal(app: &mut App, parts: &[&str]) {
    let error = app.snapshot().unwrap_err().to_string();
    assert!(error.starts_with("IGX-2800") && parts.iter().all(|it| error.contains(it)), "{error}");
    assert_eq!(app.save_to_bytes().unwrap_err().to_string(), error);
}

const HOARDER_LINE: u32 = line!() + 2;
#[component(register = false)]
struct Hoarder {
    shared: Rc<Cell<u8>>,
}

#[test]
fn a_field_is_named_with_its_type_and_place_while_an_instance_exists() {
    let mut app = with(Hoarder::default());
    let place = format!("obstacles.rs:{HOARDER_LINE}");
    refusal(&mut app, &["`Hoarder.shared`", "`Rc<Cell<u8>>`", &place, "#[transient]"]);

    assert_eq!(app.world().single::<Hoarder>().unwrap().shared.get(), 0);
    let entity = app.world().find_by_name("it");
    app.world_mut().destroy_immediate(entity).unwrap();
    assert_eq!(app.snapshot().unwrap().frame(), Some(0));
}

const CLOSURE_LINE: u32 = line!() + 10;
#[script(register = false)]
struct Hasty {
    poked: Signal,
}

#[script]
impl Hasty {
    fn start(&mut self, cx: &mut Ctx) {
        let me = cx.entity();
        self.connect(cx, &self.poked, move |_, cx, ()| cx.destroy(me));
        cx.defer(move |world| _ = world.name(me));
        self.connect(cx, self.poked.transient(), move |_, cx, ()| cx.destroy(me));
    }
}

fn closure_places() -> [String; 2] {
    let place = |line, method| format!("`{method}` at tests/saves/obstacles.rs:{line}:");
    [place(CLOSURE_LINE, "connect"), place(CLOSURE_LINE + 1, "defer")]
}

#[test]
fn every_closure_that_captures_is_named_by_its_line() {
    let (mut app, [connect, defer]) = (with(Hasty::default()), closure_places());
    run(&mut app, 1);
    refusal(&mut app, &["2 things", &connect, &defer, "captures a variable", "in a field"]);
}

struct Opaque;

#[script]
struct Postman {
    parcel: Signal<Opaque>,
}

#[script]
impl Postman {
    fn start(&mut self, cx: &mut Ctx) {
        self.connect(cx, self.parcel.deferred(), Self::receive);
        self.parcel.emit(cx, Opaque);
    }

    fn receive(&mut self, _: &mut Ctx, _: &Opaque) {}
}

#[test]
fn a_queued_value_must_be_capture_until_it_has_arrived() {
    let mut app = with(Postman::default());
    run(&mut app, 1);
    refusal(&mut app, &["queued for", "Postman::receive"]);
    run(&mut app, 1);
    assert_eq!(app.snapshot().unwrap().frame(), Some(2));
}

#[component]
struct Generic<T: Field> {
    #[field]
    value: T,
}

#[test]
fn a_type_that_a_new_process_would_not_know_is_not_saved() {
    let error = with(Generic { value: 1_u32 }).save_to_bytes().unwrap_err().to_string();
    assert!(error.contains("Generic<u32>") && error.contains("register_as"), "{error}");

    let builder = || App::builder().register_as::<Generic<u32>>("test/Counter");
    let mut app = builder().build().unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, Generic { value: 4_u32 }).unwrap();
    let loaded = crate::reloaded(&mut app, builder());
    assert_eq!(loaded.world().get::<Generic<u32>>(entity).unwrap().value, 4);
}

#[test]
fn obstacles_are_known_ahead_of_time_and_can_refuse_the_start() {
    let builder = || App::builder().register::<Hoarder>().register::<Hasty>();
    let listed = builder().build().unwrap().save_obstacles();
    let listed: Vec<_> = listed.iter().map(ToString::to_string).collect();
    let refusal = builder().require_saveable().build().err().unwrap().to_string();
    for part in closure_places().iter().map(String::as_str).chain(["`Hoarder.shared`"]) {
        assert_eq!(listed.iter().filter(|it| it.contains(part)).count(), 1, "{listed:#?}");
        assert!(refusal.contains(part), "{refusal}");
    }
    assert_eq!(listed.iter().filter(|it| it.contains("obstacles.rs")).count(), 3);
}

#[test]
fn a_history_that_cannot_be_kept_is_reported_once() {
    let log = Log::default();
    let mut app = log.failures().register::<Hoarder>().keep_history(1.0).build().unwrap();
    app.step(DT).unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, Hoarder::default()).unwrap();
    run(&mut app, 3);
    let failures = log.take();
    assert!(failures.len() == 1 && failures[0].contains("`Hoarder.shared`"), "{failures:?}");
}
