//! What a replacement does to subsystems, and leaves alone of other code.

use std::rc::Rc;

use ignifx::prelude::*;
use ignifx::reload::ReportKind;
use ignifx::{CaptureReport, ComponentType, RestoreCause, Subsystem};
use ignifx_tests::{DT, run};

use crate::cast::*;

mover! {
    Patched(register = false) {
        #[field] pub speed: f32,
        #[field] pub target: EntityRef,
        #[field] pub scratch: u32,
    }

    fn on_restored(&self) {
        note("Patched.on_restored");
    }

    fn on_bell(&mut self, _: &mut Ctx, _: &Bell) {
        note("new bell");
    }
}

struct Device;

impl Default for Device {
    fn default() -> Self {
        note("device opened");
        Self
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        note("device closed");
    }
}

#[script]
struct Hoarder {
    shared: Rc<u32>,
    #[transient]
    cache: u32,
    _device: Device,
}

#[script]
impl Hoarder {
    fn on_restored(&self) {
        note("Hoarder.on_restored");
    }
}

#[component]
struct Slot<T: Default + 'static> {
    held: T,
}

#[resource]
struct Speakers(Device);

#[state]
struct Loading {
    work: Rc<u32>,
}

#[state]
impl Loading {}

#[test]
fn what_other_code_cannot_save_stays_in_place_and_is_not_copied() {
    let mut game = Game::new();
    let (hero, outside) = (game.hero, Signal::<Bell>::new());
    game.as_mover(|mover, cx| _ = mover.connect(cx, &outside, Mover::on_bell));
    let world = game.world();
    world.add(hero, Hoarder { shared: Rc::new(1), cache: 2, _device: Device }).unwrap();
    world.add(hero, Slot { held: Rc::new(3_u32) }).unwrap();
    world.resource::<Speakers>();
    world.connect(&outside, |_: &mut World, _: &Bell| note("closure"));
    let shared = Rc::new(4);
    world.coroutines().start(coroutine!(move || {
        yield wait_seconds(1.5 * DT);
        note(format!("coroutine {shared}"));
    }));
    game.step();
    game.world().defer(|_| note("deferred"));
    game.world().push_state(Loading { work: Rc::new(5) });

    let report = game.swap_in::<Patched>();
    assert!(report.kind == ReportKind::Patch && report.warnings.is_empty(), "{report:?}");
    assert_eq!(take_notes(), ["Patched.on_restored"]);
    outside.emit(game.world(), Bell);
    assert_eq!(game.step(), ["new bell", "closure", "deferred", "coroutine 4"]);
    let Hoarder { shared, cache, .. } = game.get();
    let (slot, state) = (game.get::<Slot<Rc<u32>>>(), game.app.world().single::<Loading>());
    assert_eq!([**shared, *cache, *slot.held, *state.unwrap().work], [1, 2, 3, 5]);
}

#[test]
fn a_tween_with_a_closure_moves_to_the_new_type() {
    let _named_somewhere = || tween!(Patched.speed => 0.0, 1.0);
    let mut game = Game::new();
    let tween = tween!(Mover.speed => 13.0, 1.5 * DT).on(game.hero).on_complete(|_| note("done"));
    game.world().tween(tween).unwrap();
    game.step();
    assert!(game.swap_in::<Patched>().warnings.is_empty());
    assert_eq!(game.step(), ["Patched.on_restored", "done"]);
    assert_eq!(game.get::<Patched>().speed, 13.0);
}

#[test]
fn a_handler_that_takes_another_type_recreates_its_script() {
    mover! {
        Deaf(register = false) {
            #[field] pub speed: f32,
            #[field] pub target: EntityRef,
            #[field] pub scratch: u32,
        }

        fn on_bell(&mut self, _: &mut Ctx, _: &u32) {}
    }

    let (mut game, outside) = (Game::new(), Signal::<Bell>::new());
    game.as_mover(|mover, cx| _ = mover.connect(cx, &outside, Mover::on_bell));
    assert_eq!(game.swap_in::<Deaf>().kind, ReportKind::Recreate);
    assert_eq!(game.world().connection_count(&outside), 0);
}

struct Mixer(u32);

impl Subsystem for Mixer {
    const NAME: &str = "test/mixer";
    type State = u32;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<u32> {
        let volume = world.subsystem::<Self>()?.0;
        if volume > 11 { Err(Error::new(Code::NOT_CAPTURED, "too loud")) } else { Ok(volume) }
    }

    fn restore(volume: u32, world: &mut World, cause: RestoreCause) -> Result {
        let types = [std::any::TypeId::of::<Mover>(), std::any::TypeId::of::<Patched>()];
        assert_eq!(world.type_being_replaced(), Some(types));
        note(format!("{cause:?} at {volume}, {} patched", world.query::<Patched>().count()));
        Ok(())
    }
}

#[test]
fn a_subsystem_hears_the_reload_before_any_script_and_can_refuse_it() {
    let mut app = App::builder().subsystem(Mixer(12)).build().unwrap();
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().add(hero, Mover::default()).unwrap();
    run(&mut app, 1);
    take_notes();
    let (world, next) = (app.world_mut(), [ComponentType::of::<Patched>()]);
    assert!(world.replace_types(next).unwrap().errors[0].message().contains("too loud"));
    assert!(world.has::<Mover>(hero));

    world.subsystem_mut::<Mixer>().unwrap().0 = 7;
    assert!(world.replace_types(next).unwrap().errors.is_empty());
    assert_eq!(take_notes(), ["Reload at 7, 1 patched", "Patched.on_restored"]);
    assert_eq!(world.type_being_replaced(), None);
}

#[test]
fn a_key_is_still_pressed_after_a_replacement_in_its_frame() {
    let swap = |world: &mut World, _| {
        let report = world.replace_types([ComponentType::of::<Patched>()])?;
        note(format!("{:?} {}", report.type_ids, world.input().pressed(Key::Space)));
        Ok::<_, Error>(())
    };
    let mut app = App::builder().strict().system(Phase::Update, swap).build().unwrap();
    app.world_mut().input_mut().tap(Key::Space);
    run(&mut app, 2);
    assert_eq!(take_notes(), ["[\"test/Mover\"] true", "[] false"]);
}
